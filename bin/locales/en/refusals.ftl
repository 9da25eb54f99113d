## What is wrong with a form

refused-failed = That did not work: { $outcome }.
refused-not-a-feed = There is no feed at that address. Look on the site for its RSS or Atom link, and add that.
refused-feed-paused = That feed is paused. Resume it first.
refused-full-text-off = Full articles are off on this server. Its owner can turn them on.
wrong-address = That is not a web address. Give one such as https://blog.example/feed.xml.
wrong-scheme = Only http and https addresses can be fetched.
wrong-address-length = That address is too long.
wrong-host = That is not the name of one host. Give one such as blog.example, or an address on it.
wrong-length = That name is longer than { $most } characters. Shorten it.
wrong-empty-name = The name is empty. Give one.
wrong-account-name = An account’s name is 1 to { $most } letters, digits and . _ - @ +. Choose another.
wrong-password-length = A password has { $least } to { $most } characters. Choose another.
wrong-password-alone = A password needs a name to go with it. Give that too.
wrong-miniflux-token = Miniflux does not take that key. Make one there, under Settings and then API Keys.
wrong-delay = The delay must be from 0 to { $most } seconds. For longer, pause the host.
taken-label = Another label has that name. Choose another.
taken-search = Another saved search has that name. Choose another.
too-many-feeds = An account has at most { $most } feeds, and that would make { $wanted }. Remove some, or ask the operator to raise max_feeds.
too-many-labels = An account has at most { $most } labels. Delete some.
too-many-rules = An account has at most { $most } rules and saved searches. Remove some, or join them with OR.
too-many-tokens = An account has at most { $most } tokens. Revoke one first.
too-many-webhooks = An account has at most { $most } webhooks. Remove one.
too-many-shared = An account shares at most { $most } lists. Revoke one.
missing-already-gone = That has been removed already.
missing-label = You have no such label.
missing-search = You have no such saved search.

## Files that cannot be imported

wrong-file = { $file }: { $fault }
file-unknown = this is not an OPML file, nor another reader’s export that is known here. Export your subscriptions as OPML and import that.
file-empty = the file is empty. Export it again.
file-feed = this is a feed, not an OPML list of feeds. Add it by its address instead.
file-packed = only a zip without a password can be read. Unpack it and import what it holds.
file-damaged = the file is damaged ({ $detail }). Export or download it again.
file-not-utf8 = the file is not in UTF-8, as JSON must be. Export it again, or save it as UTF-8.
file-too-large = it holds more than the limit of { $size }. Import it in parts.
file-entry-too-large = one of its entries is too large. Take that out.
file-too-many = it holds more files, feeds or entries than the limit. Import it in parts.
file-tangled = its markup is too deep or too damaged to read. Export it again.
