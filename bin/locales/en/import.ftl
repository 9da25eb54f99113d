## Import and export

import-title = Import and export
import = Import
import-lead = Other readers export their feeds as an OPML file. Folders are kept, and feeds that you have already stay as they are.
import-file = OPML file
import-too-many = That is a lot of imports at once.
import-added = Added { feed-count }.
import-added-some = { import-added } You already had { $already }.
import-cut-short = The file ends early, so feeds may be missing. Export it again, and import that too.
import-garbled = The file is not all in the encoding that its first line states, so some names hold �. You can rename them under <a href="/feeds">Feeds</a>.
import-left-out =
    { $count ->
        [one] { $count } line left out
       *[other] { $count } lines left out
    }
import-where = Where
import-why = Why
import-first = Those are the first { $count }.
export = Export
export-lead = All your feeds and folders, as OPML. If a feed’s address holds a password, the file does too.
export-download = Download OPML

## Progress

progress-title = Fetching your feeds
progress-lead = Each site is asked in its turn, so this can take a while. It goes on if you leave this page.
progress-done = Your feeds are here
progress-done-lead = Every one has had its first fetch.
progress-tally = { $fetched } of { feed-count } fetched
progress-troubled = { feed-count } with trouble
progress-again = Look again
