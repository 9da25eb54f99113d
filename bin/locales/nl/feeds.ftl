## Adding a feed

add-title = Feed toevoegen
add-lead = Geef het adres van een feed, of van een site die er een heeft.
address = Adres
folder = Map
add-which = Welke feed?
add-choices = Die pagina biedt er { $count }. Kies welke je wilt volgen.
add-untitled = Feed zonder titel
add-folder-hint = Kies een bestaande map of noem een nieuwe.
add-submit = Toevoegen
add-import = Liever een lijst importeren
add-too-many = Dat zijn veel feeds tegelijk; een lijst kun je importeren.
add-already = Je bent al geabonneerd op ‘{ $title }’.
add-done = Geabonneerd op ‘{ $title }’.

## The list of feeds

subscriptions = Abonnementen
health = Status
no-feeds = Nog geen feeds
no-feeds-lead = Voeg er een toe met het adres, importeer een lijst of kijk bij Ontdekken.
feeds-find = Zoek in { feed-count }
feeds-find-label = Zoek een feed op naam, map of adres
feeds-not-found = Geen enkele feed heeft dat in zijn naam, map of adres.
feeds-latest = laatste { $when }
no-folder = Niet in een map
rename = Hernoemen

## One feed

feed-read = Berichten lezen
feed = Feed
feed-site = Site
feed-entries = Berichten
feed-with-unread = { $count }, waarvan { $unread } ongelezen
feed-filing = Naam en map
feed-filing-lead = Laat de naam leeg om die van de feed zelf te gebruiken.
unsubscribe = Opzeggen
unsubscribe-question = Deze feed opzeggen?
unsubscribe-lead = De berichten verdwijnen uit je lijsten; die met een ster blijven. Heeft het adres een wachtwoord en leest niemand anders de feed, dan wordt de rest definitief gewist.
unsubscribed = ‘{ $title }’ is opgezegd.

## Folders

folder-title = Map hernoemen
folder-rename = <bdi>{ $name }</bdi> hernoemen
folder-lead = Geef de naam van een andere map om ze samen te voegen, of geen naam om de feeds uit deze map te halen.
folder-name = Naam van de map
