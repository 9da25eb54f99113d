## Lists

show = Afficher
show-all = Tous
mark-all = Tout marquer comme lu
mark-all-spares = Les articles arrivés depuis l’ouverture de cette page restent non lus.
marked-read =
    { $count ->
        [one] { $count } article marqué comme lu.
       *[other] { $count } articles marqués comme lus.
    }
manage-feed = Gérer ce flux
manage-folder = Renommer ou supprimer ce dossier
see-why = Voir pourquoi
no-stars = Pas encore de favori
no-stars-lead = Ajoutez un article aux favoris pour le garder ici, même après avoir quitté son flux.
on-its-way = En route
on-its-way-lead = Certains flux attendent leur première récupération. Les articles s’afficheront ici dès leur arrivée.
see-progress = Voir la progression
caught-up = Vous êtes à jour
caught-up-lead = Tout est lu ici. Les nouveaux articles arrivent d’eux-mêmes.
show-read = Afficher ce que vous avez lu
no-entries = Aucun article
no-entries-lead = Dès qu’un article paraîtra, il s’affichera ici.
older-entries = Articles plus anciens
last-entry = C’était le dernier article.

## An entry

mark-starred = Favori
mark-read = Lu
untitled = Sans titre
attachment = Pièce jointe
no-text = Le flux ne donne aucun texte pour cet article.
done = Terminé :

## Search

search-placeholder = Mots d’un titre ou d’un texte
search-label = Mots à chercher
search-indexing = L’index de recherche n’est pas encore à jour : des articles peuvent manquer. Réessayez un peu plus tard.
search-prompt = Cherchez dans tous vos articles
search-nothing = Aucun résultat
search-help = Un article doit contenir tous les mots. Mettez une <code>"expression entière"</code> entre guillemets, ou excluez un mot avec <code>-mot</code>.

## A reader without feeds

start = Commencez par un site que vous aimez
start-lead = Donnez son adresse : SereneReader trouve son flux et vous apporte les nouveautés.
start-address = Adresse d’un site ou d’un flux
start-import = Importez vos flux
start-import-lead = Apportez un fichier OPML d’un autre lecteur, dossiers compris.
start-discover = Parcourez Découvrir
start-discover-lead = Feuilletez les flux choisis pour ce serveur.

## Keeping up

news =
    { $count ->
        [one] { $count } nouveau
       *[other] { $count } nouveaux
    }
news-many = Beaucoup de nouveaux articles
newer-entries = Articles plus récents
first-entry = C’était le premier article.
mark-question = Marquer comme lus
mark-everything = Toute cette liste
mark-older = Datant de plus de { span-days }
marked-above = Les articles du dessus sont marqués comme lus.

## Around an article

loading = Chargement…
article-unreachable = Cet article n’a pas pu être chargé.
try-again = Réessayer
show-images = Afficher les images
missing-image = Image :
play-video = Lire la vidéo
play-video-hint = Rien n’est chargé depuis YouTube avant cela.
player = En cours de lecture
player-close = Fermer le lecteur
no-recent = Rien de lu pour l’instant
no-recent-lead = Vos dernières lectures s’affichent ici, la plus récente en premier.
comments = Commentaires
