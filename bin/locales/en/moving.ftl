## A feed's own settings

feed-options = Options
feed-option-paused = Pause: take no new entries, and keep those that are here
feed-option-keep-out = Keep out of Unread: show its entries only under the feed and its folder
feed-changes-too-many = That is a lot of changes at once.
feed-address = Address
feed-address-title = Change address or password
feed-address-lead = The new address is checked first. You keep your entries, read marks and stars, and nobody else’s subscription changes.
feed-address-check = Check and save
feed-username = Name at the site
feed-password = Password at the site
feed-password-hint = Most feeds need neither. An empty password stays as it was, unless the feed moves to another site. An empty name removes both.
