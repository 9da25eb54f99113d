## Lists

show = Tonen
show-all = Alles
mark-all = Alles gelezen
mark-all-spares = Berichten die binnenkwamen nadat je deze pagina opende, blijven ongelezen.
marked-read = { entry-count } als gelezen gemarkeerd.
manage-feed = Deze feed beheren
manage-folder = Deze map hernoemen of verwijderen
see-why = Bekijk waarom
no-stars = Nog niets met een ster
no-stars-lead = Geef een bericht een ster om het hier te bewaren, ook als je de feed opzegt.
on-its-way = Onderweg
on-its-way-lead = Sommige feeds zijn nog niet opgehaald. Berichten verschijnen hier zodra ze er zijn.
see-progress = Voortgang bekijken
caught-up = Je bent helemaal bij
caught-up-lead = Hier is niets ongelezen. Nieuwe berichten komen vanzelf.
show-read = Toon wat je gelezen hebt
no-entries = Geen berichten
no-entries-lead = Zodra er iets verschijnt, zie je het hier.
older-entries = Oudere berichten
last-entry = Dat was het laatste bericht.

## An entry

mark-starred = Met ster
mark-read = Gelezen
untitled = Zonder titel
attachment = Bijlage
no-text = De feed geeft geen tekst bij dit bericht.
done = Klaar:

## Search

search-placeholder = Woorden in een titel of tekst
search-label = Te zoeken woorden
search-indexing = De zoekindex wordt nog bijgewerkt, dus er kunnen berichten ontbreken. Probeer het straks opnieuw.
search-prompt = Zoek in al je berichten
search-nothing = Niets gevonden
search-help = Een bericht moet elk woord bevatten. Zet een <code>"hele zin"</code> tussen aanhalingstekens, of sluit een woord uit met <code>-woord</code>.

## A reader without feeds

start = Begin met een site die je graag leest
start-lead = Geef het adres; SereneReader vindt de feed en brengt je al het nieuws.
start-address = Adres van een site of feed
start-import = Importeer je feeds
start-import-lead = Neem een OPML-bestand mee uit een andere lezer, met mappen en al.
start-discover = Blader door Ontdekken
start-discover-lead = Bekijk de feeds die voor deze server zijn uitgekozen.

## Keeping up

news =
    { $count ->
        [one] { $count } nieuw
       *[other] { $count } nieuwe
    }
news-many = Veel nieuwe berichten
newer-entries = Nieuwere berichten
first-entry = Dat was het eerste bericht.
mark-question = Als gelezen markeren
mark-everything = Alles in deze lijst
mark-older = Ouder dan { span-days }
marked-above = Alles hierboven is als gelezen gemarkeerd.

## Around an article

loading = Laden…
article-unreachable = Dit bericht kon niet worden geladen.
try-again = Opnieuw proberen
show-images = Afbeeldingen tonen
missing-image = Afbeelding:
play-video = Video afspelen
play-video-hint = Tot dan wordt er niets van YouTube geladen.
player = Speelt nu
player-close = Speler sluiten
no-recent = Nog niets gelezen
no-recent-lead = De berichten die je het laatst las, verschijnen hier, het laatste bovenaan.
comments = Reacties
