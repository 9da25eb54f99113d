## Rules

rules = Rules
rules-and-labels = Rules and labels
rule-new = A new rule
rule-new-lead = A rule applies to the entries that you have and to those that arrive. Your own marks always win.
rule-query = Entries that match
rule-within = In
rule-everywhere = All feeds
rule-folders = Folders
rule-feed-left = A feed that you left
rule-then = Then
rule-hide = Hide
rule-read = Mark as read
rule-star = Star
rule-label = Label
rule-label-as = Label as “{ $name }”
rule-needs-label = Give the label a name.
rule-preview = Preview
rule-would-hide = Hides { $count } of { $total }
rule-would-read = Marks { $count } of { $total } as read
rule-would-star = Stars { $count } of { $total }
rule-would-label = Labels { $count } of { $total }
rule-spares =
    { $count ->
        [one] { $count } more matches, but is marked already.
       *[other] { $count } more match, but are marked already.
    }
rule-save = Save the rule
rule-added =
    { $count ->
        [one] The rule is saved, and changed { $count } entry.
       *[other] The rule is saved, and changed { $count } entries.
    }
rules-yours = Your rules
rules-yours-lead = Removing a rule brings back what it hid. Undoing one also takes back the marks that it set.
rule-matches =
    { $count ->
        [one] { $count } match
       *[other] { $count } matches
    }
rule-remove = Remove
rule-undo = Undo and remove
rule-removed = The rule is removed.
rule-ideas = Ready-made
rule-idea-shorts = Hide YouTube Shorts
rule-idea-age = Mark as read what stays unread for this many days
rule-from = Make a rule for

## Hidden entries and copies

hidden-entries = Hidden entries
hidden-none = Nothing is hidden
hidden-none-lead = What your rules hide is listed here, each entry with its rule.
hidden-by = Hidden by the rule { $query }
hidden-this = A rule hides this entry.
hidden-show = Bring back
hidden-shown = The entry is back in your lists.
also-in = Also in

## Labels and saved searches

labels = Labels
labels-and-searches = Labels and searches
labels-lead = Put a label on an entry below its text, or let a rule do it. A labelled entry is kept, as a starred one is.
label-name = The label’s name
label-add = Add a label
label-take-off = Take off the label { $name }
label-entries =
    { $count ->
        [one] { $count } entry
       *[other] { $count } entries
    }
label-delete = Delete
label-delete-question = Delete the label “{ $name }”?
label-delete-lead = It comes off every entry, and the rules that set it are removed. This cannot be undone.
label-deleted = The label is deleted.
saved-searches = Saved searches
saved-searches-lead = Search for something and save it. The sidebar and your sync apps then list it, with its unread count.
search-save = Save this search
search-to-rule = Make a rule
search-saved = The search is saved.
search-removed = The saved search is removed.
collection-rename = Rename
collection-renamed = The new name is saved.

## Full articles

full-text = Full article
full-text-original = Show the feed’s version
full-text-turn-on = Turn on full articles
full-text-turn-off = Turn off full articles
full-text-lead = Lets this server’s readers have an entry’s page read for its text. The bot page then tells publishers so.
full-text-is-on = Full articles are on.
full-text-is-off = Full articles are off.
full-text-waiting = The page is waiting for its turn.
full-text-not-found = No full article was found in the page.
full-text-failed = No full article: { $reason }
full-text-for-feed = Fetch full articles, where this server has them on

## Webhooks and shared lists

outlets = Webhooks and sharing
outlet-secret = Copy this now. It is not shown again.
shared-address = The list’s secret address
webhook-secret = The webhook’s signing secret
webhooks = Webhooks
webhooks-lead = Send entries to another service, in order and signed as Standard Webhooks says. You get the signing secret once.
webhook-url = Address to post to
webhook-on = Send
webhook-starred = Entries that get a star
webhook-new = New entries
webhook-query = Only those that match (optional)
webhook-add = Add the webhook
webhook-failing = Failing
webhook-test = Test
webhook-test-passed = The test passed: { $text }
webhook-test-failed = The test failed: { $text }
webhook-log = Latest deliveries
webhook-remove-question = Remove this webhook?
webhook-remove-lead = What it has not delivered yet is not sent, and its secret stops working.
webhook-removed = The webhook is removed.
shared-lists = Lists as feeds
shared-lists-lead = Any search can be an Atom feed for a read-later service. Whoever has its secret address can read those entries.
shared-add = Make an address
shared-revoke = Revoke
shared-revoke-question = Revoke this address?
shared-revoke-lead = Whatever reads this list will stop working.
shared-revoked = The address no longer works.

## The search language

query-help = What you can write
query-help-words = Both words; a phrase; the start of a word
query-help-operators = Without; either; grouping
query-help-fields = In that part of an entry
query-help-places = In that feed or folder, or with that label
query-help-states = Unread; starred; every entry
query-help-dates = By date, or by age
query-help-regex = A regular expression
query-empty = Give a word, or is:any for every entry.
query-only-excludes = This only leaves words out. Add a word to find, or is:any.
query-no-words = “{ $text }” has no letter or digit. To find signs, write a /regular expression/.
query-no-value = Nothing follows “{ $text }:”. Put the value right after the colon.
query-unknown-state = “is:{ $text }” is unknown. Use is:unread, is:read, is:starred, is:unstarred or is:any.
query-date = “{ $text }” is not a date. Write 2026-03-31, 2026-03, 2026, or an age such as 7d.
query-regex = /{ $text }/ is not a regular expression: { $reason }
query-bracket = A bracket is empty, or is not closed.
query-lone-or = OR needs something on both sides.
query-too-large = This is too long, or has too many terms, brackets or regular expressions.
query-unknown-field = “{ $text }:” is not a field, so it was read as a word.
query-unknown-operator = “{ $text }” was read as a word. The operators are OR, a space for “and”, and - for “not”.
query-no-feed = None of your feeds matches what follows “feed:”.
query-no-folder = You have no folder “{ $text }”.
query-no-label = You have no label “{ $text }”.
query-contradiction = No entry can meet all of these conditions at once.
