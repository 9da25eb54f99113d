## How the reader looks in this browser

appearance = Apparence
appearance-lead = Pour ce navigateur. Automatique suit votre appareil.
automatic = Automatique
language = Langue
theme = Thème
theme-light = Clair
theme-dark = Sombre
order = Ordre
order-newest = Récents d’abord
order-oldest = Anciens d’abord
density = Liste
density-roomy = Aérée
density-compact = Compacte
text = Taille du texte
text-small = Petite
text-medium = Moyenne
text-large = Grande
text-largest = Maximale
width = Largeur du texte
width-narrow = Étroite
width-medium = Moyenne
width-wide = Large
images = Images
images-always = Toujours
images-asked = À la demande
