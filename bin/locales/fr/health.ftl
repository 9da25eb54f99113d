## A feed’s health

health-title = État des flux
health-well = Tout va bien
health-well-lead = Si un flux échoue, est bloqué ou disparaît, vous le trouverez ici avec la raison.
state-new = Nouveau
state-ok = En bon état
state-failing = En échec
state-blocked = Bloqué
state-gone = Disparu
cause-blocked = Le robots.txt du site bloque SereneReader. Le flux reprendra de lui-même si cela change.
cause-wait = Le site nous a demandé d’attendre jusqu’à { $when }.
cause-gone = Le site indique que ce flux a définitivement disparu.
cause-was-gone = Le site avait annoncé la disparition de ce flux, donc nous l’essayons rarement. Sa dernière réponse diffère : { $cause }.
cause-failed = La requête a échoué : { $cause }.
cause-unknown = La dernière requête a échoué.
next-fetch = Prochaine récupération { $when } : { $reason }.
next-fetch-now = Prochaine récupération maintenant : { $reason }.
next-fetch-never = Aucune récupération n’est prévue : { $reason }.
fetch-now = Récupérer maintenant
retry-now = Réessayer maintenant
fetched = Récupéré : { $outcome }.

## The latest requests

plot-empty = Aucune requête n’a encore été envoyée.
plot-label = Requêtes récentes : { $count }, dont { $failed } en échec
plot-fresh = Nouveaux articles
plot-same = Rien de nouveau
plot-failed = Échec
log = Requêtes récentes
log-when = Quand
log-outcome = Résultat
log-took = Durée
