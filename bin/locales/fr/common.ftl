## Words that many pages share

back = Retour
cancel = Annuler
save = Enregistrer
saved = Enregistré.
remove = Supprimer
name = Nom
none = Aucun
pages = Pages
page-previous = Précédente
page-next = Suivante
entry-count =
    { $count ->
        [one] { $count } article
       *[other] { $count } articles
    }
feed-count = { $count } flux
size-kib = { $count } Kio
size-mib = { $count } Mio

## The frame around every page

skip = Aller au contenu
views = Vues
unread = Non lus
starred = Favoris
all-entries = Tous les articles
search = Rechercher
feeds = Flux
discover = Découvrir
settings = Réglages
sidebar = Flux et dossiers
sidebar-folder = Flux de { $folder }
sidebar-troubled-folder = Contient un flux à vérifier
sidebar-troubled-feed = Ce flux est à vérifier
sidebar-troubled = À vérifier
sidebar-more = et { $count } de plus
manage-feeds = Gérer les flux
keys = Raccourcis clavier
next-entry = Article suivant
key-previous = Article précédent
key-open = Ouvrir ou fermer l’article
toggle-read = Marquer comme lu ou non lu
toggle-star = Ajouter aux favoris ou en retirer
view-original = Voir l’original
key-help = Afficher ou masquer cette liste
key-above = Marquer comme lus ceux du dessus
key-news = Afficher les nouveaux articles

## Undoing

undo = Annuler
undone = C’est annulé.
undo-too-late = Il n’est plus possible d’annuler.

## When the server cannot be asked

unreachable = Le serveur est injoignable. Vos marques sont conservées et seront enregistrées à son retour.
signed-out = Votre session a pris fin. Vos marques sont conservées et seront enregistrées après votre <a href="/sign-in">reconnexion</a>.
copied = Copié.
recent = Lus récemment
