## The hosts that the bot visits, for the owner

hosts = Hôtes
hosts-title = Où va le robot
hosts-lead = Si un éditeur se plaint, cherchez son hôte pour voir les { $count } derniers jours et y suspendre ou ralentir le robot.
hosts-name = Le nom d’un hôte, ou l’une de ses adresses
hosts-look-up = Chercher
hosts-bad-name = Ce n’est pas le nom d’un hôte. Donnez-en un comme blog.example.
hosts-controlled = Suspendus ou ralentis
hosts-busiest = Le plus de requêtes
hosts-refusing = Le plus de refus
hosts-summary = { status-request-count }, { $refused } refus, { $size }

## One host

host-paused = Suspendu
host-slowed = Ralenti
host-pause = Suspendre
host-resume = Reprendre
host-was-paused = Le robot n’envoie plus rien à cet hôte.
host-was-resumed = Le robot visite de nouveau cet hôte.
host-paused-note = Cet hôte est suspendu. Ses flux ne sont pas actualisés et personne ne peut en ajouter.
host-requests-hint = ces { $count } derniers jours
host-refused = Refusées
host-refused-hint = par 401, 403, 429 ou 503
host-unanswered = Sans réponse
host-bytes = Reçu
host-bytes-hint = avant décompression
host-waits = Notre rythme
host-last = Dernière requête
host-concurrency = { status-request-count } au plus
host-hold = En attente
host-hold-until = Il nous a demandé d’attendre jusqu’à { $when }.
host-pace = Cadence
host-own-pace = { $span } entre deux requêtes, d’après ses refus
host-domain-pace = { $span } entre deux requêtes, pour tous les hôtes de { $name }
host-pages = Pages d’article
host-pages-spared = Une sur { $count } est essayée, car elles ne donnent pas d’image.
host-delay = Votre propre délai entre deux requêtes, en secondes
host-delay-save = Appliquer le délai
host-delay-saved = Le changement s’applique dès maintenant.
host-robots-reread = Le relire
host-robots-asked = L’ancien robots.txt ne compte plus.
host-robots-unreadable = Il n’a pas pu être lu.
host-robots-ours = Il a des règles pour SereneReader.
host-robots-star = Il a des règles pour tous les robots.
host-robots-none = Il n’a aucune règle pour nous.
host-robots-expires = Notre copie expire { $when }.
host-robots-expired = Il sera relu avant la prochaine requête.
host-days = Jour par jour
host-day = Jour (UTC)
host-kind = Type
host-feeds = Les flux et leurs abonnés
host-feeds-lead = Pour un flux que seuls d’autres suivent, seul le site est affiché, car son adresse peut contenir un jeton.
host-more-feeds = Et { $count } de plus.

## Kinds of request

kind-feed = Flux
kind-page = Pages d’article
kind-icon = Icônes
kind-robots = robots.txt
kind-other = Autres

## Waits that a host or the network causes

reason-paced = le site a refusé des requêtes, donc nous les espaçons
reason-domain-paced = des sites du même domaine ont refusé des requêtes, donc ils passent à tour de rôle
reason-paused = l’administrateur de ce serveur a suspendu toutes les requêtes vers ce site
reason-slowed = l’administrateur de ce serveur a ralenti les requêtes vers ce site
reason-offline = ce serveur est hors ligne, et le site n’y est pour rien
reason-page-skipped = les pages du site ne donnent pas d’image, donc peu sont essayées
refused-paused = L’administrateur de ce serveur a suspendu toutes les requêtes vers ce site. Demandez-lui de les reprendre.
offline = Ce serveur est hors ligne : il n’a joint aucun site depuis { $when }. Vos flux se mettront à jour d’eux-mêmes dès son retour.
