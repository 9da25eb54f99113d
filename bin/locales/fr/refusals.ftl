## What is wrong with a form

refused-failed = Cela n’a pas fonctionné : { $outcome }.
refused-not-a-feed = Il n’y a pas de flux à cette adresse. Cherchez le lien RSS ou Atom du site, et ajoutez-le.
refused-feed-paused = Ce flux est en pause. Reprenez-le d’abord.
refused-full-text-off = Les articles complets sont désactivés sur ce serveur. Son propriétaire peut les activer.
wrong-address = Ce n’est pas une adresse web. Donnez-en une comme https://blog.example/feed.xml.
wrong-scheme = Seules les adresses http et https peuvent être récupérées.
wrong-address-length = Cette adresse est trop longue.
wrong-host = Ce n’est pas le nom d’un seul hôte. Donnez-en un comme blog.example, ou une de ses adresses.
wrong-length = Ce nom dépasse { $most } caractères. Raccourcissez-le.
wrong-empty-name = Le nom est vide. Donnez-en un.
wrong-account-name = Un nom de compte comporte de 1 à { $most } lettres, chiffres et . _ - @ +. Choisissez-en un autre.
wrong-password-length = Un mot de passe comporte de { $least } à { $most } caractères. Choisissez-en un autre.
wrong-password-alone = Un mot de passe va avec un nom. Donnez-le aussi.
wrong-miniflux-token = Miniflux n’accepte pas cette clé. Créez-en une dans ses Réglages, sous Clés d’API.
wrong-delay = Le délai doit être compris entre 0 et { $most } secondes. Au-delà, mettez l’hôte en pause.
taken-label = Une autre étiquette porte ce nom. Choisissez-en un autre.
taken-search = Une autre recherche enregistrée porte ce nom. Choisissez-en un autre.
too-many-feeds = Un compte a au plus { $most } flux, et cela en ferait { $wanted }. Retirez-en, ou demandez à l’administrateur d’augmenter max_feeds.
too-many-labels = Un compte a au plus { $most } étiquettes. Supprimez-en.
too-many-rules = Un compte a au plus { $most } règles et recherches enregistrées. Retirez-en, ou réunissez-les avec OR.
too-many-tokens = Un compte a au plus { $most } jetons. Révoquez-en un d’abord.
too-many-webhooks = Un compte a au plus { $most } webhooks. Retirez-en un.
too-many-shared = Un compte partage au plus { $most } listes. Révoquez-en une.
missing-already-gone = Cela a déjà été retiré.
missing-label = Vous n’avez pas cette étiquette.
missing-search = Vous n’avez pas cette recherche enregistrée.

## Files that cannot be imported

wrong-file = { $file } : { $fault }
file-unknown = ce n’est ni un fichier OPML, ni un export connu d’un autre lecteur. Exportez vos abonnements en OPML et importez ce fichier.
file-empty = le fichier est vide. Exportez-le de nouveau.
file-feed = c’est un flux, et non une liste OPML de flux. Ajoutez-le par son adresse.
file-packed = seul un zip sans mot de passe peut être lu. Décompressez-le et importez son contenu.
file-damaged = le fichier est endommagé ({ $detail }). Exportez-le ou téléchargez-le de nouveau.
file-not-utf8 = le fichier n’est pas en UTF-8, comme JSON l’exige. Exportez-le de nouveau, ou enregistrez-le en UTF-8.
file-too-large = son contenu dépasse la limite de { $size }. Importez-le en plusieurs fois.
file-entry-too-large = l’un de ses articles est trop grand. Retirez-le.
file-too-many = il contient plus de fichiers, de flux ou d’articles que la limite. Importez-le en plusieurs fois.
file-tangled = son balisage est trop profond ou trop abîmé pour être lu. Exportez-le de nouveau.
