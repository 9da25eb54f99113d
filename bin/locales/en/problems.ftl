## Headings

problem-not-found = Not found
problem-forbidden = Not allowed
problem-wait = Not just yet
problem-too-large = Too large
problem-ours = Something went wrong
problem-other = That did not work
front-page = Go to the front page

## Causes

no-page = There is no page at this address.
not-understood = That address or form is not one of ours, or a part of it is missing. Go back, reload the page and try again.
our-fault = The fault is this server’s, and its log has the details. Try again later.
try-again-in = { $cause } Try again in { $span }.
must-wait = We have to wait: { $reason }.
too-many-guesses = There have been too many wrong passwords.
form-too-large = That is larger than the limit of { $size }. Nothing was changed.
form-too-slow = Sending that took too long. Nothing was changed.
form-broke-off = Only a part of that arrived. Nothing was changed.
form-expired = That form has expired, or came from another site. Nothing was changed. Go back, reload the page and try again, with cookies allowed.
wrong-password = The name or password is wrong.
owner-only = Only the owner may do that.
refused-blocked = The site’s robots.txt blocks SereneReader, and only its publisher can lift that.
refused-busy = Too many feeds are being checked at once. Try again in a moment.
refused-stopping = SereneReader is stopping. Try again when it is back.
refused-no-node = The bot is changing over to another machine, which takes two minutes at most. Try again then.
database-away = The server cannot reach its database just now. Nothing that was saved is lost. Try again in a moment.
missing-account = There is no such account.
missing-feed = That feed is not among your subscriptions.
missing-listing = That feed is not in Discover.
missing-folder = You have no folder of that name.
missing-entry = You have no such entry. It may have been removed.
missing-credential = That session or token has already ended.
missing-setup-link = This set-up link is wrong or has been used. If the owner has a password, sign in, or replace it on the server with “serene user passwd owner”. If not, restart the server for a new link.
technical = { $detail }
