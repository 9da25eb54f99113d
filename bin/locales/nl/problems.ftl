## Headings

problem-not-found = Niet gevonden
problem-forbidden = Niet toegestaan
problem-wait = Nog even niet
problem-too-large = Te groot
problem-ours = Er ging iets mis
problem-other = Dat is niet gelukt
front-page = Naar de voorpagina

## Causes

no-page = Op dit adres staat geen pagina.
not-understood = Dat adres of formulier is niet van ons, of er ontbreekt een deel. Ga terug, herlaad de pagina en probeer het opnieuw.
our-fault = De fout ligt bij deze server; de details staan in het logboek. Probeer het later opnieuw.
try-again-in = { $cause } Probeer het over { $span } opnieuw.
must-wait = We moeten wachten: { $reason }.
too-many-guesses = Er zijn te veel verkeerde wachtwoorden geprobeerd.
form-too-large = Dat is groter dan de limiet van { $size }. Er is niets gewijzigd.
form-too-slow = Het versturen duurde te lang. Er is niets gewijzigd.
form-broke-off = Er is maar een deel aangekomen. Er is niets gewijzigd.
form-expired = Dat formulier is verlopen of kwam van een andere site. Er is niets gewijzigd. Ga terug, herlaad de pagina en probeer het opnieuw, met cookies toegestaan.
wrong-password = De naam of het wachtwoord klopt niet.
owner-only = Alleen de eigenaar mag dat.
refused-blocked = De robots.txt van de site blokkeert SereneReader, en alleen de uitgever kan dat opheffen.
refused-busy = Er worden te veel feeds tegelijk gecontroleerd. Probeer het zo opnieuw.
refused-stopping = SereneReader stopt. Probeer het opnieuw zodra hij terug is.
refused-no-node = De bot schakelt over naar een andere machine. Dat duurt hooguit twee minuten; probeer het daarna opnieuw.
database-away = De server kan zijn database nu niet bereiken. Wat bewaard is, blijft bewaard. Probeer het zo opnieuw.
missing-account = Dat account bestaat niet.
missing-feed = Die feed staat niet bij je abonnementen.
missing-listing = Die feed staat niet in Ontdekken.
missing-folder = Je hebt geen map met die naam.
missing-entry = Dat bericht heb je niet. Misschien is het verwijderd.
missing-credential = Die sessie of dat token is al beëindigd.
missing-setup-link = Deze installatielink klopt niet of is al gebruikt. Heeft de eigenaar een wachtwoord, log dan in of vervang het op de server met ‘serene user passwd owner’. Zo niet, herstart dan de server voor een nieuwe link.
technical = Dat is niet gelukt. De oorzaak, in het Engels: { $detail }
