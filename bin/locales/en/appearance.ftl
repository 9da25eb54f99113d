## How the reader looks in this browser

appearance = Appearance
appearance-lead = For this browser. Automatic follows your device.
automatic = Automatic
language = Language
theme = Theme
theme-light = Light
theme-dark = Dark
order = Order
order-newest = Newest first
order-oldest = Oldest first
density = List
density-roomy = Roomy
density-compact = Compact
text = Text size
text-small = Small
text-medium = Medium
text-large = Large
text-largest = Largest
width = Text width
width-narrow = Narrow
width-medium = Medium
width-wide = Wide
images = Images
images-always = Always
images-asked = On request
