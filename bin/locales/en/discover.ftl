## Browsing

discover-lead = Feeds that were picked for this server. Look inside before you subscribe.
discover-categories = Categories
discover-everything = Everything
discover-preview = Preview
subscribe = Subscribe
subscribed = Subscribed
discover-empty = Nothing here yet
discover-empty-owner = Add feeds below, and every reader on this server can browse them.
discover-empty-reader = The owner of this server has not picked any feeds. You can <a href="/add">add your own</a>.
preview-from = A preview from <a href="/discover">Discover</a>
preview-empty = No entries to show
preview-empty-lead = None are stored for this feed at the moment.
preview-fetch = Fetch a preview

## For the owner

discover-add = Add to Discover
discover-add-lead = Only you can do this. The feed is checked once, then shown to every reader here.
discover-category = Category
discover-add-submit = Check and add
discover-added = Added “{ $title }”.
discover-remove = Remove from Discover
discover-removed = Removed “{ $title }” from Discover.
