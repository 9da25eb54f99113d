## How the bot is doing, for the owner

status = The bot
status-title = How the bot is doing
status-lead = Publishers read about it on <a href="/bot">the bot page</a>.
status-signed = Its requests are signed as { $origin }, so publishers can verify them.
status-unsigned = Its requests are not signed, so publishers cannot verify them. Setting public_url turns signing on.
status-requests = Requests
status-requests-hint = since the server started
status-unchanged = Not modified
status-unchanged-hint = of feed responses were 304s
status-lateness = Lateness
status-lateness-hint = ours alone, without the sites’ own waits
status-holds = Hosts on hold
status-holds-hint = after asking us to slow down
status-feeds = Everyone’s feeds
status-new-hint = { $count } not yet fetched
status-failing-hint = tried less and less often
status-blocked-hint = by the site’s robots.txt
status-gone-hint = by the site’s own word
status-in-flight = In flight
status-request-count =
    { $count ->
        [one] { $count } request
       *[other] { $count } requests
    }
status-queued = Queued
status-queue =
    { feed-count }, { $pages ->
        [one] { $pages } article page
       *[other] { $pages } article pages
    } and { status-icons }
status-icons =
    { $icons ->
        [one] { $icons } icon
       *[other] { $icons } icons
    }
status-stored = Stored
status-store = { entry-count } and { status-icons }
status-readers = Readers
status-accounts =
    { $count ->
        [one] { $count } account
       *[other] { $count } accounts
    } with { $feeds ->
        [one] { $feeds } subscription
       *[other] { $feeds } subscriptions
    }
status-version = Version
nodes-title = Nodes
nodes-leader = { $address } has the lease, so it decides every request.
nodes-no-leader = No node has a valid lease, so nothing is fetched. Another takes over within two minutes.
nodes-epoch = Epoch { $count }: that is how often a node has taken the lease.
nodes-leader-silent = The leader does not answer, so the bot’s figures are missing.
nodes-address = Address
nodes-role = Role
nodes-state = State
node-both = readers and fetching
node-web = readers
node-fetch = fetching
node-leads = leads
node-follows = follows
node-down = not running
node-last-seen = last seen
node-this = this node
