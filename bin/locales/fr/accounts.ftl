## Signing in

sign-in = Se connecter
sign-out = Se déconnecter
account-name = Nom
password = Mot de passe
sign-in-not-set-up = Le propriétaire n’a pas encore de mot de passe. Pour en choisir un, ouvrez le lien affiché par <code>serene serve</code> au démarrage, ou lancez <code>serene user passwd</code> et connectez-vous sous le nom <code>owner</code>.
sign-in-forgotten = Mot de passe oublié ? La personne qui gère ce serveur peut en définir un nouveau, même pour le propriétaire, avec <code>serene user passwd</code>.
enter = Entrez
enter-lead = Ce lien vous connecte, une seule fois.
enter-spent = Ce lien est incorrect ou a déjà servi. Redémarrez le serveur pour en obtenir un autre.
welcome = Bienvenue
welcome-lead = Choisissez un mot de passe pour le compte du propriétaire, et ce lecteur est à vous.
welcome-name = Vous vous connecterez sous le nom
start-reading = Commencer à lire
password-hint = Au moins { $count } caractères. Quelques mots sans rapport font l’affaire.

## One’s own settings

signed-in-as = Session de <bdi>{ $name }</bdi>
settings-general = Général
password-lead = Le changer vous déconnecte des autres navigateurs.
password-current = Mot de passe actuel
password-new = Nouveau mot de passe
password-change = Changer le mot de passe
password-changed = Votre mot de passe a été changé.
password-current-wrong = Le mot de passe actuel est incorrect.
sessions = Vos sessions ouvertes
session-this = Ce navigateur
sessions-end = Fermer toutes les autres sessions
sessions-ended = Déconnexion effectuée.
credential-made = Création : { $when }
credential-used = dernière utilisation : { $when }
credential-unused = pas encore utilisé

## Tokens

tokens = Applications et jetons
token-issued = Votre jeton pour <bdi>{ $name }</bdi>
token-issued-lead = Copiez-le maintenant. Il n’est pas conservé et ne pourra plus être affiché.
token-make = Créer un jeton
token-make-lead = Un jeton permet à une application ou à un script d’utiliser votre compte sans votre mot de passe.
token-purpose = Usage du jeton
token-purpose-short = Son usage
token-submit = Créer le jeton
tokens-yours = Vos jetons
token-revoke = Révoquer
token-revoked = Le jeton est révoqué.
apps = Lire dans une autre application
apps-lead = Dans l’application, ajoutez un compte de type « Google Reader » ou « FreshRSS ».
apps-server = Serveur
apps-password = Un jeton de cette page
apps-api = Les programmes envoient un jeton dans <code>Authorization: Bearer</code> à l’API JSON, décrite par <code>/api/v1/openapi.json</code>.

## Other people’s accounts

accounts = Comptes
account-since = Depuis le { $when }
account-you = Vous
account-add = Ajouter un compte
account-add-lead = Chaque lecteur a ses propres flux, marques et favoris. Personne ne peut s’inscrire seul.
account-first-password = Son premier mot de passe
account-submit = Ajouter le compte
account-added = { $name } peut maintenant se connecter.
account-reset = Nouveau mot de passe pour <bdi>{ $name }</bdi>
account-reset-lead = Cela ferme toutes ses sessions, et révoque ses jetons, ses webhooks et ses listes partagées.
account-reset-submit = Définir le mot de passe
account-was-reset = { $name } a un nouveau mot de passe.
account-remove = Supprimer ce compte
account-remove-question = Supprimer ce compte ?
account-remove-lead = Les flux, favoris et jetons de <bdi>{ $name }</bdi> disparaîtront avec lui. C’est irréversible.
account-removed = Le compte { $name } est supprimé.
copy = Copier
token-revoke-question = Révoquer ce jeton ?
token-revoke-lead = Tout ce qui utilise « <bdi>{ $name }</bdi> » cessera de fonctionner.
sign-in-elsewhere = La connexion ne fonctionne qu’en HTTPS. L’adresse de ce serveur est <a href="{ $address }">{ $address }</a>.
account-name-taken = Un compte porte déjà ce nom.
password-revoke = Révoquer aussi les jetons de mes applications, mes webhooks et mes listes partagées
tokens-theirs = Ses jetons
tokens-revoke = Tous les révoquer
tokens-revoked = Les jetons sont révoqués.
