## Signing in

sign-in = Sign in
sign-out = Sign out
account-name = Name
password = Password
sign-in-not-set-up = The owner has no password yet. To choose one, open the link that <code>serene serve</code> printed when it started, or run <code>serene user passwd</code> and sign in as <code>owner</code>.
sign-in-forgotten = Forgotten your password? Whoever runs this server can set a new one, the owner’s too, with <code>serene user passwd</code>.
enter = Come in
enter-lead = This link signs you in, once.
enter-spent = This link is wrong, or has been used. Restart the server for a new one.
welcome = Welcome
welcome-lead = Choose a password for the owner’s account, and this reader is yours.
welcome-name = You will sign in as
start-reading = Start reading
password-hint = At least { $count } characters. A few unrelated words work well.

## One’s own settings

signed-in-as = Signed in as <bdi>{ $name }</bdi>
settings-general = General
password-lead = Changing it signs you out everywhere else.
password-current = Current password
password-new = New password
password-change = Change password
password-changed = Your password is changed.
password-current-wrong = The current password is wrong.
sessions = Where you are signed in
session-this = This browser
sessions-end = Sign out everywhere else
sessions-ended = Signed out there.
credential-made = Made { $when }
credential-used = last used { $when }
credential-unused = not used yet

## Tokens

tokens = Apps and tokens
token-issued = Your token for <bdi>{ $name }</bdi>
token-issued-lead = Copy it now. It is not stored, so it cannot be shown again.
token-make = Make a token
token-make-lead = A token lets one app or script use your account without your password.
token-purpose = What the token is for
token-purpose-short = What it is for
token-submit = Make token
tokens-yours = Your tokens
token-revoke = Revoke
token-revoked = The token is revoked.
apps = Read in another app
apps-lead = In the app, add an account of the kind “Google Reader” or “FreshRSS”.
apps-server = Server
apps-password = A token from this page
apps-api = Programs send a token as <code>Authorization: Bearer</code> to the JSON API, which <code>/api/v1/openapi.json</code> describes.

## Other people’s accounts

accounts = Accounts
account-since = Since { $when }
account-you = You
account-add = Add an account
account-add-lead = Each reader has their own feeds, marks and stars. Nobody can sign up by themselves.
account-first-password = Their first password
account-submit = Add account
account-added = { $name } can now sign in.
account-reset = Set a new password for <bdi>{ $name }</bdi>
account-reset-lead = This signs them out of every browser, and ends their apps’ tokens, their webhooks and their shared lists.
account-reset-submit = Set password
account-was-reset = { $name } has a new password.
account-remove = Remove this account
account-remove-question = Remove this account?
account-remove-lead = The feeds, stars and tokens of <bdi>{ $name }</bdi> go with it. This cannot be undone.
account-removed = Removed { $name }.
copy = Copy
token-revoke-question = Revoke this token?
token-revoke-lead = Whatever uses “<bdi>{ $name }</bdi>” will stop working.
sign-in-elsewhere = Signing in works only over HTTPS. This server’s address is <a href="{ $address }">{ $address }</a>.
account-name-taken = There is already an account with that name.
password-revoke = Also end my apps’ tokens, my webhooks and my shared lists
tokens-theirs = Their tokens
tokens-revoke = Revoke them all
tokens-revoked = The tokens are revoked.
