## Headings

problem-not-found = Introuvable
problem-forbidden = Non autorisé
problem-wait = Pas tout de suite
problem-too-large = Trop volumineux
problem-ours = Une erreur est survenue
problem-other = Cela n’a pas fonctionné
front-page = Aller à l’accueil

## Causes

no-page = Il n’y a pas de page à cette adresse.
not-understood = Cette adresse ou ce formulaire n’est pas des nôtres, ou il en manque une partie. Revenez en arrière, rechargez la page et réessayez.
our-fault = L’erreur vient de ce serveur, dont le journal donne les détails. Réessayez plus tard.
try-again-in = { $cause } Réessayez dans { $span }.
must-wait = Nous devons attendre : { $reason }.
too-many-guesses = Il y a eu trop de mots de passe incorrects.
form-too-large = Cela dépasse la limite de { $size }. Rien n’a été modifié.
form-too-slow = L’envoi a pris trop de temps. Rien n’a été modifié.
form-broke-off = Seule une partie est arrivée. Rien n’a été modifié.
form-expired = Ce formulaire a expiré ou vient d’un autre site. Rien n’a été modifié. Revenez en arrière, rechargez la page et réessayez, en autorisant les cookies.
wrong-password = Le nom ou le mot de passe est incorrect.
owner-only = Seul le propriétaire peut faire cela.
refused-blocked = Le robots.txt du site bloque SereneReader, et seul son éditeur peut y remédier.
refused-busy = Trop de flux sont vérifiés en même temps. Réessayez dans un instant.
refused-stopping = SereneReader s’arrête. Réessayez à son retour.
refused-no-node = Le robot passe sur une autre machine, ce qui prend deux minutes au plus. Réessayez ensuite.
database-away = Le serveur ne peut pas joindre sa base de données pour le moment. Rien de ce qui a été enregistré n’est perdu. Réessayez dans un instant.
missing-account = Ce compte n’existe pas.
missing-feed = Ce flux ne fait pas partie de vos abonnements.
missing-listing = Ce flux n’est pas dans Découvrir.
missing-folder = Vous n’avez aucun dossier de ce nom.
missing-entry = Vous n’avez pas cet article. Il a peut-être été supprimé.
missing-credential = Cette session ou ce jeton a déjà pris fin.
missing-setup-link = Ce lien de configuration est incorrect ou a déjà servi. Si le propriétaire a un mot de passe, connectez-vous, ou remplacez-le sur le serveur avec « serene user passwd owner ». Sinon, redémarrez le serveur pour obtenir un autre lien.
technical = Cela n’a pas fonctionné. La cause, en anglais : { $detail }
