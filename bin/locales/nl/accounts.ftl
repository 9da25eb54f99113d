## Signing in

sign-in = Inloggen
sign-out = Uitloggen
account-name = Naam
password = Wachtwoord
sign-in-not-set-up = De eigenaar heeft nog geen wachtwoord. Open de link die <code>serene serve</code> bij het starten toonde om er een te kiezen, of voer <code>serene user passwd</code> uit en log in als <code>owner</code>.
sign-in-forgotten = Wachtwoord vergeten? Wie deze server beheert, kan een nieuw instellen, ook voor de eigenaar, met <code>serene user passwd</code>.
enter = Kom binnen
enter-lead = Met deze link log je één keer in.
enter-spent = Deze link klopt niet of is al gebruikt. Herstart de server voor een nieuwe.
welcome = Welkom
welcome-lead = Kies een wachtwoord voor het account van de eigenaar, en deze lezer is van jou.
welcome-name = Je logt in als
start-reading = Begin met lezen
password-hint = Minstens { $count } tekens. Een paar losse woorden werken goed.

## One’s own settings

signed-in-as = Ingelogd als <bdi>{ $name }</bdi>
settings-general = Algemeen
password-lead = Als je het wijzigt, word je in andere browsers uitgelogd.
password-current = Huidig wachtwoord
password-new = Nieuw wachtwoord
password-change = Wachtwoord wijzigen
password-changed = Je wachtwoord is gewijzigd.
password-current-wrong = Het huidige wachtwoord klopt niet.
sessions = Waar je bent ingelogd
session-this = Deze browser
sessions-end = Overal elders uitloggen
sessions-ended = Daar ben je uitgelogd.
credential-made = Gemaakt { $when }
credential-used = laatst gebruikt { $when }
credential-unused = nog niet gebruikt

## Tokens

tokens = Apps en tokens
token-issued = Je token voor <bdi>{ $name }</bdi>
token-issued-lead = Kopieer het nu. Het wordt niet bewaard en kan dus niet opnieuw worden getoond.
token-make = Een token maken
token-make-lead = Met een token kan één app of script je account gebruiken zonder je wachtwoord.
token-purpose = Waar het token voor is
token-purpose-short = Waar het voor is
token-submit = Token maken
tokens-yours = Je tokens
token-revoke = Intrekken
token-revoked = Het token is ingetrokken.
apps = Lezen in een andere app
apps-lead = Voeg in de app een account toe van het soort ‘Google Reader’ of ‘FreshRSS’.
apps-server = Server
apps-password = Een token van deze pagina
apps-api = Programma’s sturen een token als <code>Authorization: Bearer</code> naar de JSON-API, die in <code>/api/v1/openapi.json</code> beschreven staat.

## Other people’s accounts

accounts = Accounts
account-since = Sinds { $when }
account-you = Jij
account-add = Een account toevoegen
account-add-lead = Elke lezer heeft eigen feeds, markeringen en sterren. Niemand kan zichzelf aanmelden.
account-first-password = Het eerste wachtwoord
account-submit = Account toevoegen
account-added = { $name } kan nu inloggen.
account-reset = Een nieuw wachtwoord voor <bdi>{ $name }</bdi>
account-reset-lead = Dit logt deze persoon in elke browser uit en trekt hun tokens, webhooks en gedeelde lijsten in.
account-reset-submit = Wachtwoord instellen
account-was-reset = { $name } heeft een nieuw wachtwoord.
account-remove = Dit account verwijderen
account-remove-question = Dit account verwijderen?
account-remove-lead = De feeds, sterren en tokens van <bdi>{ $name }</bdi> verdwijnen ook. Dit kan niet ongedaan worden gemaakt.
account-removed = { $name } is verwijderd.
copy = Kopiëren
token-revoke-question = Dit token intrekken?
token-revoke-lead = Alles wat ‘<bdi>{ $name }</bdi>’ gebruikt, werkt dan niet meer.
sign-in-elsewhere = Inloggen werkt alleen via HTTPS. Het adres van deze server is <a href="{ $address }">{ $address }</a>.
account-name-taken = Er bestaat al een account met die naam.
password-revoke = Trek ook de tokens van mijn apps, mijn webhooks en mijn gedeelde lijsten in
tokens-theirs = Hun tokens
tokens-revoke = Allemaal intrekken
tokens-revoked = De tokens zijn ingetrokken.
