## Why the bot waits. Each stands after a colon.

reason-imported = un flux importé est récupéré aussitôt
reason-schedule = le rythme suit les moments de publication du flux
reason-freshness = le site indique que le flux reste à jour d’ici là
reason-pushed = le hub du flux a annoncé un changement
reason-announced = le hub du flux annonce les nouveaux articles, donc nous le consultons rarement
reason-backoff = nous attendons davantage après chaque échec
reason-retry-after = le site nous a demandé d’attendre
reason-gone = le site a annoncé la disparition du flux, donc nous l’essayons rarement
reason-blocked = le robots.txt du site bloque SereneReader
reason-asked = une actualisation a été demandée
reason-asked-lately = le flux a été demandé il y a peu
reason-redirected = une redirection attend son tour chez l’hôte suivant
reason-alternative = l’adresse n’a pas donné de flux, nous essayons donc celui auquel elle mène
reason-no-subscriber = personne n’est abonné à ce flux
reason-crawl-delay = le robots.txt du site fixe un Crawl-delay
reason-hold = le site nous a demandé d’attendre, donc son hôte est en attente
reason-host-busy = une autre requête vers le même hôte passe avant
reason-resources = ce serveur manque de connexions ou de mémoire
reason-page-queued = la page attend d’être lue pour son image d’aperçu
reason-page-retry = la page a échoué et sera réessayée quelques fois
reason-page-rest = la page échouait sans cesse, donc elle est mise au repos
reason-page-throttled = le site était trop occupé, donc la page est mise au repos
reason-page-failed = le site a refusé la page, et nous nous en souvenons
reason-page-disallowed = le robots.txt du site interdit la page
reason-page-dropped = la page a attendu son tour trop longtemps
reason-page-done = une page n’est lue qu’une fois
reason-previews-off = les images d’aperçu sont désactivées sur ce serveur
reason-icon-kept = une icône enregistrée est revérifiée de temps en temps
reason-icon-missing = cette adresse n’a donné aucune icône, et nous nous en souvenons

## How a request ended

outcome-nothing-new = aucun nouvel article
outcome-entries =
    { $count ->
        [one] { $count } nouvel article
       *[other] { $count } nouveaux articles
    }
outcome-not-modified = non modifié (304)
outcome-image = image trouvée
outcome-no-image = aucune image trouvée
outcome-status = le site a répondu { $status } ({ $meaning })
outcome-not-a-feed = la réponse n’était pas un flux
outcome-disallowed = interdit par robots.txt
outcome-interrupted = SereneReader s’est arrêté pendant la requête
failure-refused = l’adresse n’est pas publique
failure-dns = le nom d’hôte est introuvable
failure-connect = connexion impossible
failure-certificate = le certificat n’est pas fiable
failure-timeout = délai dépassé
failure-broken = la connexion a été coupée
failure-too-large = la réponse était trop volumineuse
failure-redirect = les redirections ne menaient nulle part
failure-local = ce serveur manquait de ressources
failure-lost = le nœud qui a envoyé la requête ne répond plus
http-redirect = une redirection impossible à suivre
http-unauthorized = il faut un nom et un mot de passe, comme dans https://nom:motdepasse@hote/flux
http-forbidden = accès interdit
http-not-found = introuvable
http-gone = définitivement disparu
http-too-many = trop de requêtes
http-refused = la requête a été refusée
http-unavailable = indisponible pour le moment
http-server-error = une erreur du serveur
http-unexpected = un statut inattendu
