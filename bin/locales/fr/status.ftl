## How the bot is doing, for the owner

status = Le robot
status-title = Comment va le robot
status-lead = Les éditeurs le découvrent sur <a href="/bot">la page du robot</a>.
status-signed = Ses requêtes sont signées au nom de { $origin }, ce qui permet aux éditeurs de les vérifier.
status-unsigned = Ses requêtes ne sont pas signées, et les éditeurs ne peuvent donc pas les vérifier. Le réglage public_url active la signature.
status-requests = Requêtes
status-requests-hint = depuis le démarrage du serveur
status-unchanged = Non modifiés
status-unchanged-hint = des réponses de flux étaient des 304
status-lateness = Retard
status-lateness-hint = le nôtre seul, sans les attentes des sites
status-holds = Hôtes en attente
status-holds-hint = après nous avoir demandé de ralentir
status-feeds = Les flux de tous
status-new-hint =
    { $count ->
        [one] { $count } pas encore récupéré
       *[other] { $count } pas encore récupérés
    }
status-failing-hint = essayés de moins en moins souvent
status-blocked-hint = par le robots.txt du site
status-gone-hint = d’après le site lui-même
status-in-flight = En cours
status-request-count =
    { $count ->
        [one] { $count } requête
       *[other] { $count } requêtes
    }
status-queued = En file d’attente
status-queue =
    { feed-count }, { $pages ->
        [one] { $pages } page d’article
       *[other] { $pages } pages d’article
    } et { status-icons }
status-icons =
    { $icons ->
        [one] { $icons } icône
       *[other] { $icons } icônes
    }
status-stored = Enregistrés
status-store = { entry-count } et { status-icons }
status-readers = Lecteurs
status-accounts =
    { $count ->
        [one] { $count } compte
       *[other] { $count } comptes
    } avec { $feeds ->
        [one] { $feeds } abonnement
       *[other] { $feeds } abonnements
    }
status-version = Version
nodes-title = Nœuds
nodes-leader = { $address } détient le bail et décide donc de chaque requête.
nodes-no-leader = Aucun nœud n’a de bail valide, donc rien n’est récupéré. Un autre prend le relais en moins de deux minutes.
nodes-epoch = Époque { $count } : c’est le nombre de fois qu’un nœud a pris le bail.
nodes-leader-silent = Le nœud qui dirige ne répond pas, donc les chiffres du robot manquent.
nodes-address = Adresse
nodes-role = Rôle
nodes-state = État
node-both = lecteurs et récupération
node-web = lecteurs
node-fetch = récupération
node-leads = dirige
node-follows = suit
node-down = à l’arrêt
node-last-seen = vu pour la dernière fois
node-this = ce nœud
