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
rename = Rename or remove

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
unsubscribed = Unsubscribed from “{ $title }”.

## Folders

folder-title = Rename a folder
folder-rename = Rename <bdi>{ $name }</bdi>
folder-name = Name of the folder
unsubscribe-lead = This cannot be undone: its address has a password, or had one, so unless somebody else reads it, it is erased at once. The entries that you starred stay.
folder-lead = Its subfolders go along. Give another folder’s name to merge the two.
folder-remove = Remove this folder
folder-remove-lead = Its feeds and subfolders stay.
folder-removed = The folder is removed.

## Many feeds at once

feeds-silent = Silent for a year
feeds-unopened = Never read
feeds-none-such = None of your feeds is like that.
select = Select { $name }
select-all = Select all on this page
selection = With the selected feeds
selection-empty = Select some feeds first.
selection-move = Move
selection-moved = Moved { feed-count }.
selection-retried = Fetched: { $fetched }. Failed: { $failed }. Waiting for their turn: { $waiting }.
selection-left = Unsubscribed from { feed-count }.
selection-left-some = { selection-left } Not from { $private } with a password, which would be erased for good: each has its own page for that.
selection-pause = Pause
selection-resume = Resume
selection-paused = Paused { feed-count }.
selection-resumed = Resumed { feed-count }.
feed-is-paused = Paused
