## How the reader looks in this browser

appearance = Weergave
appearance-lead = Voor deze browser. Automatisch volgt je apparaat.
automatic = Automatisch
language = Taal
theme = Thema
theme-light = Licht
theme-dark = Donker
order = Volgorde
order-newest = Nieuwste eerst
order-oldest = Oudste eerst
density = Lijst
density-roomy = Ruim
density-compact = Compact
text = Tekstgrootte
text-small = Klein
text-medium = Normaal
text-large = Groot
text-largest = Grootst
width = Tekstbreedte
width-narrow = Smal
width-medium = Normaal
width-wide = Breed
images = Afbeeldingen
images-always = Altijd
images-asked = Op verzoek
