## Rules

rules = Règles
rules-and-labels = Règles et étiquettes
rule-new = Une nouvelle règle
rule-new-lead = Une règle s’applique aux articles que vous avez et à ceux qui arrivent. Vos propres marques l’emportent toujours.
rule-query = Articles correspondant à
rule-within = Dans
rule-everywhere = Tous les flux
rule-folders = Dossiers
rule-feed-left = Un flux que vous avez quitté
rule-then = Alors
rule-hide = Masquer
rule-read = Marquer comme lu
rule-star = Ajouter aux favoris
rule-label = Étiqueter
rule-label-as = Étiqueter « { $name } »
rule-needs-label = Donnez un nom à l’étiquette.
rule-preview = Aperçu
rule-would-hide = Masque { $count } sur { $total }
rule-would-read = Marque comme lus { $count } sur { $total }
rule-would-star = Ajoute aux favoris { $count } sur { $total }
rule-would-label = Étiquette { $count } sur { $total }
rule-spares =
    { $count ->
        [one] { $count } autre correspond, mais est déjà marqué.
       *[other] { $count } autres correspondent, mais sont déjà marqués.
    }
rule-save = Enregistrer la règle
rule-added =
    { $count ->
        [one] La règle est enregistrée et a modifié { $count } article.
       *[other] La règle est enregistrée et a modifié { $count } articles.
    }
rules-yours = Vos règles
rules-yours-lead = Supprimer une règle fait revenir ce qu’elle masquait. L’annuler retire aussi les marques qu’elle a posées.
rule-matches =
    { $count ->
        [one] { $count } correspondance
       *[other] { $count } correspondances
    }
rule-remove = Supprimer
rule-undo = Annuler et supprimer
rule-removed = La règle est supprimée.
rule-ideas = Prêtes à l’emploi
rule-idea-shorts = Masquer les YouTube Shorts
rule-idea-age = Marquer comme lu ce qui reste non lu pendant ce nombre de jours
rule-from = Créer une règle pour

## Hidden entries and copies

hidden-entries = Articles masqués
hidden-none = Rien n’est masqué
hidden-none-lead = Ce que vos règles masquent figure ici, chaque article avec sa règle.
hidden-by = Masqué par la règle { $query }
hidden-this = Une règle masque cet article.
hidden-show = Réafficher
hidden-shown = L’article est de retour dans vos listes.
also-in = Aussi dans

## Labels and saved searches

labels = Étiquettes
labels-and-searches = Étiquettes et recherches
labels-lead = Posez une étiquette sous le texte d’un article, ou laissez une règle le faire. Un article étiqueté est conservé, comme un favori.
label-name = Nom de l’étiquette
label-add = Ajouter une étiquette
label-take-off = Retirer l’étiquette { $name }
label-entries =
    { $count ->
        [one] { $count } article
       *[other] { $count } articles
    }
label-delete = Supprimer
label-delete-question = Supprimer l’étiquette « { $name } » ?
label-delete-lead = Elle sera retirée de tous les articles, et les règles qui la posent seront supprimées. C’est irréversible.
label-deleted = L’étiquette est supprimée.
saved-searches = Recherches enregistrées
saved-searches-lead = Faites une recherche et enregistrez-la. La barre latérale et vos applications l’affichent alors, avec son nombre de non-lus.
search-save = Enregistrer la recherche
search-to-rule = Créer une règle
search-saved = La recherche est enregistrée.
search-removed = La recherche enregistrée est supprimée.
collection-rename = Renommer
collection-renamed = Le nouveau nom est enregistré.

## Full articles

full-text = Article complet
full-text-original = Voir la version du flux
full-text-turn-on = Activer les articles complets
full-text-turn-off = Désactiver les articles complets
full-text-lead = Permet aux lecteurs de ce serveur de faire lire la page d’un article pour son texte. La page du robot en informe alors les éditeurs.
full-text-is-on = Les articles complets sont activés.
full-text-is-off = Les articles complets sont désactivés.
full-text-waiting = La page attend son tour.
full-text-not-found = Aucun article complet n’a été trouvé dans la page.
full-text-failed = Pas d’article complet : { $reason }
full-text-for-feed = Récupérer les articles complets, si ce serveur le permet

## Webhooks and shared lists

outlets = Webhooks et partage
outlet-secret = Copiez ceci maintenant. Il ne sera plus affiché.
shared-address = L’adresse secrète de la liste
webhook-secret = Le secret de signature du webhook
webhooks = Webhooks
webhooks-lead = Envoyez des articles à un autre service, dans l’ordre et signés selon Standard Webhooks. Le secret de signature n’est donné qu’une fois.
webhook-url = Adresse de destination
webhook-on = Envoyer
webhook-starred = Les articles mis en favoris
webhook-new = Les nouveaux articles
webhook-query = Seulement ceux qui correspondent à (facultatif)
webhook-add = Ajouter le webhook
webhook-failing = En échec
webhook-test = Tester
webhook-test-passed = Le test a réussi : { $text }
webhook-test-failed = Le test a échoué : { $text }
webhook-log = Derniers envois
webhook-remove-question = Retirer ce webhook ?
webhook-remove-lead = Ce qui n’a pas encore été livré ne sera pas envoyé, et son secret cessera de servir.
webhook-removed = Le webhook est supprimé.
shared-lists = Listes en flux
shared-lists-lead = Toute recherche peut devenir un flux Atom pour un service de lecture différée. Quiconque en a l’adresse secrète peut lire ces articles.
shared-add = Créer une adresse
shared-revoke = Révoquer
shared-revoke-question = Révoquer cette adresse ?
shared-revoke-lead = Tout ce qui lit cette liste cessera de fonctionner.
shared-revoked = L’adresse ne fonctionne plus.

## The search language

query-help = Ce que vous pouvez écrire
query-help-words = Les deux mots ; une expression ; le début d’un mot
query-help-operators = Sans ; l’un ou l’autre ; regroupement
query-help-fields = Dans cette partie d’un article
query-help-places = Dans ce flux ou ce dossier, ou avec cette étiquette
query-help-states = Non lu ; favori ; tous les articles
query-help-dates = Par date ou par ancienneté
query-help-regex = Une expression régulière
query-empty = Donnez un mot, ou is:any pour tous les articles.
query-only-excludes = Ceci ne fait qu’exclure des mots. Ajoutez un mot à chercher, ou is:any.
query-no-words = « { $text } » ne contient ni lettre ni chiffre. Pour chercher des signes, écrivez une /expression régulière/.
query-no-value = Rien ne suit « { $text }: ». Placez la valeur juste après les deux-points.
query-unknown-state = « is:{ $text } » est inconnu. Utilisez is:unread, is:read, is:starred, is:unstarred ou is:any.
query-date = « { $text } » n’est pas une date. Écrivez 2026-03-31, 2026-03, 2026, ou une ancienneté comme 7d.
query-regex = /{ $text }/ n’est pas une expression régulière : { $reason }
query-bracket = Une parenthèse est vide ou n’est pas fermée.
query-lone-or = OR demande un terme de chaque côté.
query-too-large = C’est trop long, ou il y a trop de termes, de parenthèses ou d’expressions régulières.
query-unknown-field = « { $text }: » n’est pas un champ, et a donc été lu comme un mot.
query-unknown-operator = « { $text } » a été lu comme un mot. Les opérateurs sont OR, une espace pour « et », et - pour « sauf ».
query-no-feed = Aucun de vos flux ne correspond à ce qui suit « feed: ».
query-no-folder = Vous n’avez pas de dossier « { $text } ».
query-no-label = Vous n’avez pas d’étiquette « { $text } ».
query-contradiction = Aucun article ne peut remplir toutes ces conditions à la fois.
