## The hosts that the bot visits, for the owner

hosts = Hosts
hosts-title = Where the bot goes
hosts-lead = If a publisher complains, look up their host to see the last { $count } days, and to pause or slow the bot there.
hosts-name = A host’s name, or any address on it
hosts-look-up = Look up
hosts-bad-name = That is not the name of one host. Give one such as blog.example.
hosts-controlled = Paused or slowed
hosts-busiest = Most requests
hosts-refusing = Most refusals
hosts-summary = { status-request-count }, { $refused } refused, { $size }

## One host

host-paused = Paused
host-slowed = Slowed
host-pause = Pause
host-resume = Resume
host-was-paused = The bot sends this host nothing more.
host-was-resumed = The bot visits this host again.
host-paused-note = This host is paused. Its feeds are not refreshed, and nobody can add one.
host-requests-hint = in the last { $count } days
host-refused = Refused
host-refused-hint = with 401, 403, 429 or 503
host-unanswered = No answer
host-bytes = Received
host-bytes-hint = before decompression
host-waits = How often we come
host-last = Last request
host-concurrency = { status-request-count } at most
host-hold = On hold
host-hold-until = It asked us to wait until { $when }.
host-pace = Pace
host-own-pace = { $span } between requests, learnt from its refusals
host-domain-pace = { $span } between requests to any host of { $name }
host-pages = Article pages
host-pages-spared = One in { $count } is tried, since they give no images.
host-delay = Your own delay between requests, in seconds
host-delay-save = Set the delay
host-delay-saved = The change holds from now on.
host-robots-reread = Read it again
host-robots-asked = The old robots.txt no longer counts.
host-robots-unreadable = It could not be read.
host-robots-ours = It has rules for SereneReader.
host-robots-star = It has rules for all bots.
host-robots-none = It has no rules for us.
host-robots-expires = Our copy expires { $when }.
host-robots-expired = It is read again before the next request.
host-days = Day by day
host-day = Day (UTC)
host-kind = Kind
host-feeds = Feeds and their subscribers
host-feeds-lead = A feed that only others follow shows only its site, since its address may hold a token.
host-more-feeds = And { $count } more.

## Kinds of request

kind-feed = Feeds
kind-page = Article pages
kind-icon = Icons
kind-robots = robots.txt
kind-other = Other

## Waits that a host or the network causes

reason-paced = the site has refused requests, so we leave time between them
reason-domain-paced = sites of the same domain have refused requests, so they take turns
reason-paused = this server’s operator has paused all requests to the site
reason-slowed = this server’s operator has slowed requests to the site
reason-offline = this server is offline, which is no fault of the site
reason-page-skipped = the site’s pages give no preview images, so few are tried
refused-paused = This server’s operator has paused all requests to that site. Ask them to resume it.
offline = This server is offline: it has reached no site since { $when }. Your feeds catch up by themselves once it is back.
