## What is wrong with a form

refused-failed = Dat is niet gelukt: { $outcome }.
refused-not-a-feed = Op dat adres staat geen feed. Zoek op de site naar de RSS- of Atom-link en voeg die toe.
refused-feed-paused = Die feed is gepauzeerd. Hervat hem eerst.
refused-full-text-off = Volledige artikelen staan uit op deze server. De eigenaar kan ze aanzetten.
wrong-address = Dat is geen webadres. Geef er een zoals https://blog.example/feed.xml.
wrong-scheme = Alleen http- en https-adressen kunnen worden opgehaald.
wrong-address-length = Dat adres is te lang.
wrong-host = Dat is niet de naam van één host. Geef er een zoals blog.example, of een adres daarop.
wrong-length = Die naam is langer dan { $most } tekens. Maak hem korter.
wrong-empty-name = De naam is leeg. Geef er een op.
wrong-account-name = Een accountnaam bestaat uit 1 tot { $most } letters, cijfers en . _ - @ +. Kies een andere.
wrong-password-length = Een wachtwoord heeft { $least } tot { $most } tekens. Kies een ander.
wrong-password-alone = Bij een wachtwoord hoort een naam. Geef die ook op.
wrong-miniflux-token = Miniflux accepteert die sleutel niet. Maak er daar een, onder Instellingen en dan API-sleutels.
wrong-delay = De wachttijd moet tussen 0 en { $most } seconden liggen. Pauzeer de host voor langer.
taken-label = Een ander label heeft die naam al. Kies een andere.
taken-search = Een andere bewaarde zoekopdracht heeft die naam al. Kies een andere.
too-many-feeds = Een account heeft hoogstens { $most } feeds, en dit zouden er { $wanted } worden. Verwijder er een paar, of vraag de beheerder max_feeds te verhogen.
too-many-labels = Een account heeft hoogstens { $most } labels. Verwijder er een paar.
too-many-rules = Een account heeft hoogstens { $most } regels en bewaarde zoekopdrachten. Verwijder er een paar, of voeg ze samen met OR.
too-many-tokens = Een account heeft hoogstens { $most } tokens. Trek er eerst een in.
too-many-webhooks = Een account heeft hoogstens { $most } webhooks. Verwijder er een.
too-many-shared = Een account deelt hoogstens { $most } lijsten. Trek er een in.
missing-already-gone = Dat is al verwijderd.
missing-label = Je hebt dat label niet.
missing-search = Je hebt die bewaarde zoekopdracht niet.

## Files that cannot be imported

wrong-file = { $file }: { $fault }
file-unknown = dit is geen OPML-bestand en geen bekende export van een andere lezer. Exporteer je abonnementen als OPML en importeer dat.
file-empty = het bestand is leeg. Exporteer het opnieuw.
file-feed = dit is een feed, geen OPML-lijst van feeds. Voeg hem toe met zijn adres.
file-packed = alleen een zip zonder wachtwoord kan worden gelezen. Pak het uit en importeer de inhoud.
file-damaged = het bestand is beschadigd ({ $detail }). Exporteer of download het opnieuw.
file-not-utf8 = het bestand is niet in UTF-8, wat JSON wel moet zijn. Exporteer het opnieuw, of bewaar het als UTF-8.
file-too-large = het bevat meer dan de limiet van { $size }. Importeer het in delen.
file-entry-too-large = een van de berichten is te groot. Haal dat eruit.
file-too-many = het bevat meer bestanden, feeds of berichten dan de limiet. Importeer het in delen.
file-tangled = de opmaak is te diep of te beschadigd om te lezen. Exporteer het opnieuw.
