## The hosts that the bot visits, for the owner

hosts = Hosts
hosts-title = Waar de bot komt
hosts-lead = Klaagt een uitgever, zoek dan de host op. Je ziet de laatste { $count } dagen en kunt de bot daar pauzeren of vertragen.
hosts-name = De naam van een host, of een adres daarop
hosts-look-up = Opzoeken
hosts-bad-name = Dat is niet de naam van één host. Geef er een zoals blog.example.
hosts-controlled = Gepauzeerd of vertraagd
hosts-busiest = Meeste verzoeken
hosts-refusing = Meeste weigeringen
hosts-summary = { status-request-count }, { $refused } geweigerd, { $size }

## One host

host-paused = Gepauzeerd
host-slowed = Vertraagd
host-pause = Pauzeren
host-resume = Hervatten
host-was-paused = De bot stuurt deze host niets meer.
host-was-resumed = De bot bezoekt deze host weer.
host-paused-note = Deze host is gepauzeerd. Zijn feeds worden niet ververst en niemand kan er een toevoegen.
host-requests-hint = in de laatste { $count } dagen
host-refused = Geweigerd
host-refused-hint = met 401, 403, 429 of 503
host-unanswered = Geen antwoord
host-bytes = Ontvangen
host-bytes-hint = vóór het uitpakken
host-waits = Hoe vaak we komen
host-last = Laatste verzoek
host-concurrency = hoogstens { status-request-count }
host-hold = In de wacht
host-hold-until = De host vroeg ons te wachten tot { $when }.
host-pace = Tempo
host-own-pace = { $span } tussen verzoeken, geleerd van zijn weigeringen
host-domain-pace = { $span } tussen verzoeken aan alle hosts van { $name }
host-pages = Artikelpagina’s
host-pages-spared = We proberen er één op de { $count }, omdat ze geen afbeeldingen opleveren.
host-delay = Je eigen wachttijd tussen verzoeken, in seconden
host-delay-save = Wachttijd instellen
host-delay-saved = De wijziging geldt vanaf nu.
host-robots-reread = Opnieuw lezen
host-robots-asked = De oude robots.txt telt niet meer.
host-robots-unreadable = Het bestand was niet te lezen.
host-robots-ours = Het heeft regels voor SereneReader.
host-robots-star = Het heeft regels voor alle bots.
host-robots-none = Het heeft geen regels voor ons.
host-robots-expires = Onze kopie verloopt { $when }.
host-robots-expired = Het wordt vóór het volgende verzoek opnieuw gelezen.
host-days = Per dag
host-day = Dag (UTC)
host-kind = Soort
host-feeds = Feeds en hun abonnees
host-feeds-lead = Van een feed die alleen anderen volgen zie je alleen de site, want het adres kan een token bevatten.
host-more-feeds = En nog { $count }.

## Kinds of request

kind-feed = Feeds
kind-page = Artikelpagina’s
kind-icon = Pictogrammen
kind-robots = robots.txt
kind-other = Overig

## Waits that a host or the network causes

reason-paced = de site heeft verzoeken geweigerd, dus laten we er tijd tussen
reason-domain-paced = sites van hetzelfde domein hebben verzoeken geweigerd, dus gaan ze om de beurt
reason-paused = de beheerder van deze server heeft alle verzoeken aan de site gepauzeerd
reason-slowed = de beheerder van deze server heeft de verzoeken aan de site vertraagd
reason-offline = deze server is offline, en dat ligt niet aan de site
reason-page-skipped = de pagina’s van de site leveren geen afbeeldingen op, dus proberen we er weinig
refused-paused = De beheerder van deze server heeft alle verzoeken aan die site gepauzeerd. Vraag de beheerder ze te hervatten.
offline = Deze server is offline: hij heeft sinds { $when } geen site bereikt. Je feeds worden vanzelf bijgewerkt zodra hij terug is.
