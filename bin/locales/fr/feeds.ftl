## Adding a feed

add-title = Ajouter un flux
add-lead = Donnez l’adresse d’un flux, ou d’un site qui en a un.
address = Adresse
folder = Dossier
add-which = Quel flux ?
add-choices = Cette page en propose { $count }. Choisissez celui à suivre.
add-untitled = Flux sans titre
add-folder-hint = Choisissez l’un des vôtres, ou nommez-en un nouveau.
add-submit = Ajouter le flux
add-import = Importer plutôt une liste
add-too-many = Cela fait beaucoup de flux d’un coup ; une liste peut être importée.
add-already = Vous suivez déjà « { $title } ».
add-done = Vous suivez maintenant « { $title } ».

## The list of feeds

subscriptions = Abonnements
health = État
no-feeds = Pas encore de flux
no-feeds-lead = Ajoutez-en un par son adresse, importez une liste ou parcourez Découvrir.
feeds-find = Chercher parmi { feed-count }
feeds-find-label = Chercher un flux par nom, dossier ou adresse
feeds-not-found = Aucun flux n’a cela dans son nom, son dossier ou son adresse.
feeds-latest = dernier : { $when }
no-folder = Sans dossier
rename = Renommer ou supprimer

## One feed

feed-read = Lire les articles
feed = Flux
feed-site = Site
feed-entries = Articles
feed-with-unread =
    { $unread ->
        [one] { $count }, dont { $unread } non lu
       *[other] { $count }, dont { $unread } non lus
    }
feed-filing = Nom et dossier
feed-filing-lead = Laissez le nom vide pour garder celui du flux.
unsubscribe = Se désabonner
unsubscribe-question = Se désabonner de ce flux ?
unsubscribed = Vous ne suivez plus « { $title } ».

## Folders

folder-title = Renommer un dossier
folder-rename = Renommer <bdi>{ $name }</bdi>
folder-name = Nom du dossier
unsubscribe-lead = C’est irréversible : son adresse contient ou contenait un mot de passe, donc il est effacé aussitôt si personne d’autre ne le lit. Vos favoris restent.
folder-lead = Ses sous-dossiers suivent. Donnez le nom d’un autre dossier pour les fusionner.
folder-remove = Supprimer ce dossier
folder-remove-lead = Ses flux et ses sous-dossiers restent.
folder-removed = Le dossier est supprimé.

## Many feeds at once

feeds-silent = Muets depuis un an
feeds-unopened = Jamais lus
feeds-none-such = Aucun de vos flux n’est dans ce cas.
select = Sélectionner { $name }
select-all = Tout sélectionner sur cette page
selection = Avec les flux sélectionnés
selection-empty = Sélectionnez d’abord des flux.
selection-move = Déplacer
selection-moved =
    { $count ->
        [one] { $count } flux déplacé.
       *[other] { $count } flux déplacés.
    }
selection-retried = Récupérés : { $fetched }. En échec : { $failed }. En attente de leur tour : { $waiting }.
selection-left = Vous ne suivez plus { feed-count }.
selection-left-some = { selection-left } Il en reste { $private } avec mot de passe, dont l’effacement serait définitif : passez par la page de chacun.
selection-pause = Mettre en pause
selection-resume = Reprendre
selection-paused = { feed-count } en pause.
selection-resumed = { feed-count } repris.
feed-is-paused = En pause
