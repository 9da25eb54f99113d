## A feed’s health

health-title = Status van feeds
health-well = Alles is in orde
health-well-lead = Als een feed faalt, geblokkeerd wordt of verdwijnt, vind je hem hier met de reden.
state-new = Nieuw
state-ok = In orde
state-failing = Faalt
state-blocked = Geblokkeerd
state-gone = Verdwenen
cause-blocked = De robots.txt van de site blokkeert SereneReader. De feed hervat vanzelf als dat verandert.
cause-wait = De site vroeg ons te wachten tot { $when }.
cause-gone = De site zegt dat deze feed definitief weg is.
cause-was-gone = De site zei eerder dat deze feed weg was, dus we proberen hem zelden. Het laatste antwoord was anders: { $cause }.
cause-failed = Het verzoek is mislukt: { $cause }.
cause-unknown = Het laatste verzoek is mislukt.
next-fetch = Volgende keer ophalen { $when }: { $reason }.
next-fetch-now = Wordt nu opgehaald: { $reason }.
next-fetch-never = Er staat geen verzoek gepland: { $reason }.
fetch-now = Nu ophalen
retry-now = Nu opnieuw proberen
fetched = Opgehaald: { $outcome }.

## The latest requests

plot-empty = Er zijn nog geen verzoeken verstuurd.
plot-label = Recente verzoeken: { $count }, waarvan { $failed } mislukt
plot-fresh = Nieuwe berichten
plot-same = Niets nieuws
plot-failed = Mislukt
log = Recente verzoeken
log-when = Wanneer
log-outcome = Resultaat
log-took = Duur
