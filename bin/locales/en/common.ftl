## Words that many pages share

back = Back
cancel = Cancel
save = Save
saved = Saved.
remove = Remove
name = Name
none = None
pages = Pages
page-previous = Previous
page-next = Next
entry-count =
    { $count ->
        [one] { $count } entry
       *[other] { $count } entries
    }
feed-count =
    { $count ->
        [one] { $count } feed
       *[other] { $count } feeds
    }
size-kib = { $count } KiB
size-mib = { $count } MiB

## The frame around every page

skip = Skip to the content
views = Views
unread = Unread
starred = Starred
all-entries = All entries
search = Search
feeds = Feeds
discover = Discover
settings = Settings
sidebar = Feeds and folders
sidebar-folder = Feeds in { $folder }
sidebar-troubled-folder = Holds a feed that needs attention
sidebar-troubled-feed = This feed needs attention
sidebar-troubled = Needs attention
sidebar-more = and { $count } more
manage-feeds = Manage feeds
keys = Keyboard shortcuts
next-entry = Next entry
key-previous = Previous entry
key-open = Open or close the entry
toggle-read = Mark as read or unread
toggle-star = Star or unstar
view-original = View the original
key-help = Show or hide this list
key-above = Mark those above as read
key-news = Show new entries

## Undoing

undo = Undo
undone = Undone.
undo-too-late = That can no longer be undone.

## When the server cannot be asked

unreachable = The server cannot be reached. Your marks are kept, and will be saved when it is back.
signed-out = Your session has ended. Your marks are kept, and will be saved once you <a href="/sign-in">sign in again</a>.
copied = Copied.
recent = Recently read
