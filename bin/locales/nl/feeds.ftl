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
rename = Hernoemen of verwijderen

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
unsubscribed = ‘{ $title }’ is opgezegd.

## Folders

folder-title = Map hernoemen
folder-rename = <bdi>{ $name }</bdi> hernoemen
folder-name = Naam van de map
unsubscribe-lead = Dit kan niet ongedaan worden gemaakt: het adres heeft of had een wachtwoord, dus tenzij iemand anders de feed leest, wordt hij meteen gewist. Berichten met een ster blijven.
folder-lead = Submappen gaan mee. Geef de naam van een andere map om ze samen te voegen.
folder-remove = Deze map verwijderen
folder-remove-lead = De feeds en submappen blijven.
folder-removed = De map is verwijderd.

## Many feeds at once

feeds-silent = Al een jaar stil
feeds-unopened = Nooit gelezen
feeds-none-such = Dat geldt voor geen van je feeds.
select = { $name } selecteren
select-all = Alles op deze pagina selecteren
selection = Met de geselecteerde feeds
selection-empty = Selecteer eerst een paar feeds.
selection-move = Verplaatsen
selection-moved = { feed-count } verplaatst.
selection-retried = Opgehaald: { $fetched }. Mislukt: { $failed }. Wachten op hun beurt: { $waiting }.
selection-left = { feed-count } opgezegd.
selection-left-some = { selection-left } Niet de { $private } met een wachtwoord, die definitief gewist zouden worden: dat kan op hun eigen pagina.
selection-pause = Pauzeren
selection-resume = Hervatten
selection-paused = { feed-count } gepauzeerd.
selection-resumed = { feed-count } hervat.
feed-is-paused = Gepauzeerd
