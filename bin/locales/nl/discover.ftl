## Browsing

discover-lead = Feeds die voor deze server zijn uitgekozen. Kijk erin voordat je je abonneert.
discover-categories = Categorieën
discover-everything = Alles
discover-preview = Bekijken
subscribe = Abonneren
subscribed = Geabonneerd
discover-empty = Hier staat nog niets
discover-empty-owner = Voeg hieronder feeds toe; elke lezer op deze server kan ze dan bekijken.
discover-empty-reader = De eigenaar van deze server heeft geen feeds uitgekozen. Je kunt <a href="/add">er zelf een toevoegen</a>.
preview-from = Een voorproefje uit <a href="/discover">Ontdekken</a>
preview-empty = Geen berichten om te tonen
preview-empty-lead = Voor deze feed is op dit moment niets opgeslagen.
preview-fetch = Voorproefje ophalen

## For the owner

discover-add = Toevoegen aan Ontdekken
discover-add-lead = Alleen jij kunt dit. De feed wordt één keer gecontroleerd en dan aan elke lezer hier getoond.
discover-category = Categorie
discover-add-submit = Controleren en toevoegen
discover-added = ‘{ $title }’ is toegevoegd.
discover-remove = Verwijderen uit Ontdekken
discover-removed = ‘{ $title }’ is uit Ontdekken verwijderd.
