## Words that many pages share

back = Terug
cancel = Annuleren
save = Opslaan
saved = Opgeslagen.
remove = Verwijderen
name = Naam
none = Geen
pages = Pagina’s
page-previous = Vorige
page-next = Volgende
entry-count =
    { $count ->
        [one] { $count } bericht
       *[other] { $count } berichten
    }
feed-count =
    { $count ->
        [one] { $count } feed
       *[other] { $count } feeds
    }
size-kib = { $count } KiB
size-mib = { $count } MiB

## The frame around every page

skip = Naar de inhoud
views = Weergaven
unread = Ongelezen
starred = Met ster
all-entries = Alle berichten
search = Zoeken
feeds = Feeds
discover = Ontdekken
settings = Instellingen
sidebar = Feeds en mappen
sidebar-folder = Feeds in { $folder }
sidebar-troubled-folder = Bevat een feed die aandacht nodig heeft
sidebar-troubled-feed = Deze feed heeft aandacht nodig
sidebar-troubled = Aandacht nodig
sidebar-more = en nog { $count }
manage-feeds = Feeds beheren
keys = Sneltoetsen
next-entry = Volgend bericht
key-previous = Vorig bericht
key-open = Bericht openen of sluiten
toggle-read = Markeren als gelezen of ongelezen
toggle-star = Ster geven of weghalen
view-original = Origineel bekijken
key-help = Deze lijst tonen of verbergen
key-above = Alles hierboven als gelezen markeren
key-news = Nieuwe berichten tonen

## Undoing

undo = Ongedaan maken
undone = Ongedaan gemaakt.
undo-too-late = Dat kan niet meer ongedaan worden gemaakt.

## When the server cannot be asked

unreachable = De server is onbereikbaar. Je markeringen blijven bewaard en worden opgeslagen zodra hij terug is.
signed-out = Je sessie is verlopen. Je markeringen blijven bewaard en worden opgeslagen zodra je <a href="/sign-in">opnieuw inlogt</a>.
copied = Gekopieerd.
recent = Onlangs gelezen
