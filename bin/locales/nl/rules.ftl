## Rules

rules = Regels
rules-and-labels = Regels en labels
rule-new = Een nieuwe regel
rule-new-lead = Een regel geldt voor de berichten die je al hebt en voor nieuwe. Je eigen markeringen gaan altijd voor.
rule-query = Berichten die voldoen aan
rule-within = In
rule-everywhere = Alle feeds
rule-folders = Mappen
rule-feed-left = Een opgezegde feed
rule-then = Dan
rule-hide = Verbergen
rule-read = Als gelezen markeren
rule-star = Ster geven
rule-label = Label geven
rule-label-as = Label “{ $name }” geven
rule-needs-label = Geef het label een naam.
rule-preview = Voorbeeld
rule-would-hide = Verbergt { $count } van { $total }
rule-would-read = Markeert { $count } van { $total } als gelezen
rule-would-star = Geeft { $count } van { $total } een ster
rule-would-label = Geeft { $count } van { $total } een label
rule-spares =
    { $count ->
        [one] Nog { $count } voldoet, maar is al gemarkeerd.
       *[other] Nog { $count } voldoen, maar zijn al gemarkeerd.
    }
rule-save = Regel opslaan
rule-added =
    { $count ->
        [one] De regel is opgeslagen en heeft { $count } bericht gewijzigd.
       *[other] De regel is opgeslagen en heeft { $count } berichten gewijzigd.
    }
rules-yours = Je regels
rules-yours-lead = Een regel verwijderen brengt terug wat hij verborg. Ongedaan maken haalt ook zijn markeringen weg.
rule-matches =
    { $count ->
        [one] { $count } treffer
       *[other] { $count } treffers
    }
rule-remove = Verwijderen
rule-undo = Ongedaan maken en verwijderen
rule-removed = De regel is verwijderd.
rule-ideas = Kant-en-klaar
rule-idea-shorts = YouTube Shorts verbergen
rule-idea-age = Als gelezen markeren wat zoveel dagen ongelezen blijft
rule-from = Maak een regel voor

## Hidden entries and copies

hidden-entries = Verborgen berichten
hidden-none = Er is niets verborgen
hidden-none-lead = Wat je regels verbergen staat hier, elk bericht met zijn regel.
hidden-by = Verborgen door de regel { $query }
hidden-this = Een regel verbergt dit bericht.
hidden-show = Terugzetten
hidden-shown = Het bericht staat weer in je lijsten.
also-in = Ook in

## Labels and saved searches

labels = Labels
labels-and-searches = Labels en zoekopdrachten
labels-lead = Geef een bericht een label onder de tekst, of laat een regel dat doen. Een bericht met een label blijft bewaard, net als een met een ster.
label-name = Naam van het label
label-add = Label toevoegen
label-take-off = Label { $name } weghalen
label-entries =
    { $count ->
        [one] { $count } bericht
       *[other] { $count } berichten
    }
label-delete = Verwijderen
label-delete-question = Label “{ $name }” verwijderen?
label-delete-lead = Het gaat van elk bericht af, en de regels die het geven worden verwijderd. Dit kan niet ongedaan worden gemaakt.
label-deleted = Het label is verwijderd.
saved-searches = Bewaarde zoekopdrachten
saved-searches-lead = Zoek iets en bewaar de zoekopdracht. De zijbalk en je apps tonen haar dan, met het aantal ongelezen berichten.
search-save = Zoekopdracht bewaren
search-to-rule = Regel maken
search-saved = De zoekopdracht is bewaard.
search-removed = De bewaarde zoekopdracht is verwijderd.
collection-rename = Hernoemen
collection-renamed = De nieuwe naam is opgeslagen.

## Full articles

full-text = Volledig artikel
full-text-original = Toon de versie uit de feed
full-text-turn-on = Volledige artikelen aanzetten
full-text-turn-off = Volledige artikelen uitzetten
full-text-lead = Lezers op deze server kunnen dan de pagina van een bericht laten lezen voor de tekst. De botpagina meldt dat aan uitgevers.
full-text-is-on = Volledige artikelen staan aan.
full-text-is-off = Volledige artikelen staan uit.
full-text-waiting = De pagina wacht op haar beurt.
full-text-not-found = In de pagina is geen volledig artikel gevonden.
full-text-failed = Geen volledig artikel: { $reason }
full-text-for-feed = Volledige artikelen ophalen, als die op deze server aanstaan

## Webhooks and shared lists

outlets = Webhooks en delen
outlet-secret = Kopieer dit nu. Het wordt niet nog eens getoond.
shared-address = Het geheime adres van de lijst
webhook-secret = Het ondertekeningsgeheim van de webhook
webhooks = Webhooks
webhooks-lead = Stuur berichten naar een andere dienst, op volgorde en ondertekend volgens Standard Webhooks. Je krijgt het geheim één keer.
webhook-url = Adres om naar te sturen
webhook-on = Stuur
webhook-starred = Berichten die een ster krijgen
webhook-new = Nieuwe berichten
webhook-query = Alleen wat voldoet aan (optioneel)
webhook-add = Webhook toevoegen
webhook-failing = Mislukt
webhook-test = Testen
webhook-test-passed = De test is geslaagd: { $text }
webhook-test-failed = De test is mislukt: { $text }
webhook-log = Laatste verzendingen
webhook-remove-question = Deze webhook verwijderen?
webhook-remove-lead = Wat nog niet is afgeleverd, wordt niet verstuurd, en het geheim werkt niet meer.
webhook-removed = De webhook is verwijderd.
shared-lists = Lijsten als feeds
shared-lists-lead = Elke zoekopdracht kan een Atom-feed zijn voor een later-lezendienst. Wie het geheime adres heeft, kan die berichten lezen.
shared-add = Adres maken
shared-revoke = Intrekken
shared-revoke-question = Dit adres intrekken?
shared-revoke-lead = Alles wat deze lijst leest, werkt dan niet meer.
shared-revoked = Het adres werkt niet meer.

## The search language

query-help = Wat je kunt schrijven
query-help-words = Beide woorden; een woordgroep; het begin van een woord
query-help-operators = Zonder; een van beide; groeperen
query-help-fields = In dat deel van een bericht
query-help-places = In die feed of map, of met dat label
query-help-states = Ongelezen; met ster; elk bericht
query-help-dates = Op datum of op ouderdom
query-help-regex = Een reguliere expressie
query-empty = Geef een woord, of is:any voor elk bericht.
query-only-excludes = Dit sluit alleen woorden uit. Voeg een woord toe om te zoeken, of is:any.
query-no-words = “{ $text }” bevat geen letter of cijfer. Zoek tekens met een /reguliere expressie/.
query-no-value = Er volgt niets op “{ $text }:”. Zet de waarde direct na de dubbele punt.
query-unknown-state = “is:{ $text }” is onbekend. Gebruik is:unread, is:read, is:starred, is:unstarred of is:any.
query-date = “{ $text }” is geen datum. Schrijf 2026-03-31, 2026-03, 2026 of een ouderdom zoals 7d.
query-regex = /{ $text }/ is geen reguliere expressie: { $reason }
query-bracket = Een haakje is leeg of niet gesloten.
query-lone-or = OR heeft aan beide kanten iets nodig.
query-too-large = Dit is te lang, of heeft te veel termen, haakjes of reguliere expressies.
query-unknown-field = “{ $text }:” is geen veld en is dus als woord gelezen.
query-unknown-operator = “{ $text }” is als woord gelezen. De operatoren zijn OR, een spatie voor “en” en - voor “niet”.
query-no-feed = Geen van je feeds past bij wat na “feed:” staat.
query-no-folder = Je hebt geen map “{ $text }”.
query-no-label = Je hebt geen label “{ $text }”.
query-contradiction = Geen bericht kan aan al deze voorwaarden tegelijk voldoen.
