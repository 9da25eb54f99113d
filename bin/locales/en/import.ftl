## Import and export

import-title = Import and export
import = Import
import-lead = Bring an OPML file, YouTube’s list of subscriptions, our own archive, or an export of FreshRSS, Miniflux, Inoreader, Feedly, Feedbin, Tiny Tiny RSS, NewsBlur or Nextcloud News. Stars, read marks and labels come along, and what you have already stays as it is. You can choose several files.
import-file = Files to import
import-too-many = That is a lot of imports at once.
import-added = Added { feed-count }.
import-added-some = { import-added } You already had { $already }.
import-cut-short = The file ends early, so feeds may be missing. Export it again, and import that too.
import-garbled = The file is not all in the encoding that its first line states, so some names hold �. You can rename them under <a href="/feeds">Feeds</a>.
import-left-out = Left out: { $count }
import-where = Where
import-why = Why
import-first = Those are the first { $count }.
export = Export
export-lead = The zip has your whole account: feeds, entries, marks, labels and rules. It is in FreshRSS’s format. The OPML has only feeds and folders. If a feed’s address holds a password, both files do too.
export-download = Download OPML
import-latest = See your latest import
import-mark-read = Mark entries from before this import as read, unless the export lists them as unread
import-under-way = Another import of yours is under way. Try again when it is done.
import-miniflux = From a running Miniflux
import-miniflux-lead = Miniflux writes no file of its stars, so they are read from its API. Make a key there under Settings, API Keys. It is sent to that address alone, and not stored.
import-miniflux-key = API key
import-paused = Paused as before: { $count }.
import-entries = Brought { entry-count }: { $starred } starred, { $unread } unread, { $labelled } labelled.
import-entries-already = An earlier import had brought { entry-count }.
import-rules = Rules: { $rules }. Saved searches: { $searches }.
import-starts-unread = All that the new feeds list starts as unread. To start afresh, <a href="/import">import the same files again</a> and mark what is older as read.
import-waiting = Without a star or a label, an entry shows only once you subscribe to its feed. That holds for { entry-count }, so import your OPML too.
import-full-text = Full articles were on for { feed-count }. They are off on this server until its owner turns them on.
import-lacking = SereneReader has nothing like these, so they were left out:
export-all = Download everything

## Progress

progress-title = Fetching your feeds
progress-lead = Each site is asked in its turn, so this can take a while. It goes on if you leave this page.
progress-done = Your feeds are here
progress-done-lead = Every one has had its first fetch.
progress-tally = { $fetched } of { feed-count } fetched
progress-troubled = { feed-count } with trouble
progress-again = Look again
progress-reading = Reading from Miniflux
progress-storing = Bringing everything in
progress-failed = The import stopped
progress-work-lead = It goes on if you leave this page.
progress-work-tally = { $done } of { $count }
progress-hold = <bdi>{ $host }</bdi>, with { feed-count } waiting, is asked next { $when }: { $reason }.
