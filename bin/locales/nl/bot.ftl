## Why the bot waits. Each stands after a colon.

reason-imported = een geïmporteerde feed is meteen aan de beurt
reason-schedule = het schema volgt wanneer de feed publiceert
reason-freshness = de site zegt dat de feed tot dan actueel blijft
reason-pushed = de hub van de feed heeft een wijziging gemeld
reason-announced = de hub van de feed meldt nieuwe berichten, dus we vragen zelden zelf
reason-backoff = na elke fout wachten we langer
reason-retry-after = de site vroeg ons te wachten
reason-gone = de site zei dat de feed weg is, dus we proberen hem zelden
reason-blocked = de robots.txt van de site blokkeert SereneReader
reason-asked = er is om verversen gevraagd
reason-asked-lately = de feed is kort geleden al opgevraagd
reason-redirected = een doorverwijzing wacht op haar beurt bij de volgende host
reason-alternative = het adres gaf geen feed, dus we proberen de feed waar het naartoe leidt
reason-no-subscriber = niemand is op de feed geabonneerd
reason-crawl-delay = de robots.txt van de site stelt een Crawl-delay in
reason-hold = de site vroeg ons te wachten, dus de host staat in de wacht
reason-host-busy = een ander verzoek aan dezelfde host gaat voor
reason-resources = deze server komt verbindingen of geheugen tekort
reason-page-queued = de pagina staat in de wachtrij voor haar voorbeeldafbeelding
reason-page-retry = de pagina is mislukt en wordt een paar keer opnieuw geprobeerd
reason-page-rest = de pagina bleef mislukken, dus ze rust
reason-page-throttled = de site had het te druk voor de pagina, dus ze rust
reason-page-failed = de site weigerde de pagina, en dat onthouden we
reason-page-disallowed = de robots.txt van de site verbiedt de pagina
reason-page-dropped = de pagina wachtte te lang op haar beurt
reason-page-done = een pagina wordt maar één keer gelezen
reason-previews-off = voorbeeldafbeeldingen staan uit op deze server
reason-icon-kept = een opgeslagen pictogram wordt af en toe opnieuw gecontroleerd
reason-icon-missing = dit adres gaf geen pictogram, en dat onthouden we

## How a request ended

outcome-nothing-new = geen nieuwe berichten
outcome-entries =
    { $count ->
        [one] { $count } nieuw bericht
       *[other] { $count } nieuwe berichten
    }
outcome-not-modified = niet gewijzigd (304)
outcome-image = afbeelding gevonden
outcome-no-image = geen afbeelding gevonden
outcome-status = de site antwoordde { $status } ({ $meaning })
outcome-not-a-feed = het antwoord was geen feed
outcome-disallowed = verboden door robots.txt
outcome-interrupted = SereneReader stopte tijdens het verzoek
failure-refused = het adres is niet openbaar
failure-dns = de hostnaam is niet gevonden
failure-connect = verbinden is niet gelukt
failure-certificate = het certificaat wordt niet vertrouwd
failure-timeout = het duurde te lang
failure-broken = de verbinding werd verbroken
failure-too-large = het antwoord was te groot
failure-redirect = de doorverwijzingen liepen dood
failure-local = deze server kwam middelen tekort
failure-lost = de node die het verzoek verstuurde viel stil
http-redirect = een doorverwijzing die niet te volgen is
http-unauthorized = naam en wachtwoord zijn nodig, zoals in https://naam:wachtwoord@host/feed
http-forbidden = toegang verboden
http-not-found = niet gevonden
http-gone = definitief weg
http-too-many = te veel verzoeken
http-refused = het verzoek is geweigerd
http-unavailable = tijdelijk niet beschikbaar
http-server-error = een serverfout
http-unexpected = een onverwachte status
