## Adding a feed

add-title = Add a feed
add-lead = Give the address of a feed, or of a site that has one.
address = Address
folder = Folder
add-which = Which feed?
add-choices = That page offers { $count }. Choose the one to follow.
add-untitled = Untitled feed
add-folder-hint = Pick one of yours, or name a new one.
add-submit = Add feed
add-import = Import a list instead
add-too-many = That is a lot of feeds at once; a list can be imported.
add-already = You already subscribe to “{ $title }”.
add-done = Subscribed to “{ $title }”.

## The list of feeds

subscriptions = Subscriptions
health = Health
no-feeds = No feeds yet
no-feeds-lead = Add one by its address, import a list, or look through Discover.
feeds-find = Find among { feed-count }
feeds-find-label = Find a feed by name, folder or address
feeds-not-found = No feed has that in its name, folder or address.
feeds-latest = latest { $when }
no-folder = Not in a folder
rename = Rename

## One feed

feed-read = Read entries
feed = Feed
feed-site = Site
feed-entries = Entries
feed-with-unread = { $count }, with { $unread } unread
feed-filing = Name and folder
feed-filing-lead = Leave the name empty to use the feed’s own.
unsubscribe = Unsubscribe
unsubscribe-question = Unsubscribe from this feed?
unsubscribe-lead = Its entries leave your lists. Those that you starred stay. If its address has a password and nobody else reads it, the rest are erased for good.
unsubscribed = Unsubscribed from “{ $title }”.

## Folders

folder-title = Rename a folder
folder-rename = Rename <bdi>{ $name }</bdi>
folder-lead = Give another folder’s name to merge the two, or none to take the feeds out of this folder.
folder-name = Name of the folder
