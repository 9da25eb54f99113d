## Lists

show = Show
show-all = All
mark-all = Mark all read
mark-all-spares = Entries that arrived after you opened this page stay unread.
marked-read = Marked { entry-count } as read.
manage-feed = Manage this feed
manage-folder = Rename or remove this folder
see-why = See why
no-stars = Nothing starred yet
no-stars-lead = Star an entry to keep it here, even after you leave its feed.
on-its-way = On its way
on-its-way-lead = Some feeds are waiting for their first fetch. Entries appear here as they arrive.
see-progress = See the progress
caught-up = You’re all caught up
caught-up-lead = Nothing here is unread. New entries arrive by themselves.
show-read = Show what you’ve read
no-entries = No entries
no-entries-lead = When something is published, it will appear here.
older-entries = Older entries
last-entry = That was the last entry.

## An entry

mark-starred = Starred
mark-read = Read
untitled = Untitled
attachment = Attachment
no-text = The feed gives no text for this entry.
done = Done:

## Search

search-placeholder = Words in a title or text
search-label = Words to find
search-indexing = The search index is still catching up, so some entries may be missing. Try again in a little while.
search-prompt = Search all your entries
search-nothing = Nothing found
search-help = An entry must have every word. Put a <code>"whole phrase"</code> in quotes, or leave out a word with <code>-word</code>.

## A reader without feeds

start = Start with a site you like
start-lead = Give its address, and SereneReader finds its feed and brings you whatever is new.
start-address = Address of a site or feed
start-import = Import your feeds
start-import-lead = Bring an OPML file from another reader, folders and all.
start-discover = Browse Discover
start-discover-lead = Look through the feeds that were picked for this server.

## Keeping up

news = { $count } new
news-many = Many new entries
newer-entries = Newer entries
first-entry = That was the first entry.
mark-question = Mark as read
mark-everything = Everything in this list
mark-older = Older than { span-days }
marked-above = Marked those above as read.

## Around an article

loading = Loading…
article-unreachable = This entry could not be loaded.
try-again = Try again
show-images = Show the images
missing-image = Image:
play-video = Play the video
play-video-hint = Nothing loads from YouTube until you do.
player = Now playing
player-close = Close the player
no-recent = Nothing read yet
no-recent-lead = The entries that you read last appear here, the latest first.
comments = Comments
