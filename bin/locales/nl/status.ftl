## How the bot is doing, for the owner

status = De bot
status-title = Hoe het met de bot gaat
status-lead = Uitgevers lezen erover op <a href="/bot">de botpagina</a>.
status-signed = Zijn verzoeken worden ondertekend als { $origin }, zodat uitgevers ze kunnen verifiëren.
status-unsigned = Zijn verzoeken worden niet ondertekend, dus uitgevers kunnen ze niet verifiëren. Stel public_url in om ze te ondertekenen.
status-requests = Verzoeken
status-requests-hint = sinds de server startte
status-unchanged = Niet gewijzigd
status-unchanged-hint = van de feedantwoorden was een 304
status-lateness = Achterstand
status-lateness-hint = alleen de onze, zonder het wachten op sites
status-holds = Hosts in de wacht
status-holds-hint = na een verzoek om rustiger aan te doen
status-feeds = De feeds van iedereen
status-new-hint = { $count } nog niet opgehaald
status-failing-hint = steeds minder vaak geprobeerd
status-blocked-hint = door de robots.txt van de site
status-gone-hint = volgens de site zelf
status-in-flight = Onderweg
status-request-count =
    { $count ->
        [one] { $count } verzoek
       *[other] { $count } verzoeken
    }
status-queued = In de wachtrij
status-queue =
    { feed-count }, { $pages ->
        [one] { $pages } artikelpagina
       *[other] { $pages } artikelpagina’s
    } en { status-icons }
status-icons =
    { $icons ->
        [one] { $icons } pictogram
       *[other] { $icons } pictogrammen
    }
status-stored = Opgeslagen
status-store = { entry-count } en { status-icons }
status-readers = Lezers
status-accounts =
    { $count ->
        [one] { $count } account
       *[other] { $count } accounts
    } met { $feeds ->
        [one] { $feeds } abonnement
       *[other] { $feeds } abonnementen
    }
status-version = Versie
nodes-title = Nodes
nodes-leader = { $address } heeft de lease en beslist dus over elk verzoek.
nodes-no-leader = Geen enkele node heeft een geldige lease, dus er wordt niets opgehaald. Binnen twee minuten neemt een andere het over.
nodes-epoch = Epoch { $count }: zo vaak heeft een node de lease genomen.
nodes-leader-silent = De leider antwoordt niet, dus de cijfers van de bot ontbreken.
nodes-address = Adres
nodes-role = Rol
nodes-state = Toestand
node-both = lezers en ophalen
node-web = lezers
node-fetch = ophalen
node-leads = leidt
node-follows = volgt
node-down = draait niet
node-last-seen = laatste teken van leven:
node-this = deze node
