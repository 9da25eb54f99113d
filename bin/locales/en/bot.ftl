## Why the bot waits. Each stands after a colon.

reason-imported = an imported feed is due at once
reason-schedule = the schedule follows when the feed posts
reason-freshness = the site says the feed stays fresh until then
reason-pushed = the feed’s hub announced a change
reason-announced = the feed’s hub announces new entries, so we rarely poll
reason-backoff = we back off further after each failure
reason-retry-after = the site asked us to wait
reason-gone = the site said the feed was gone, so we rarely try it
reason-blocked = the site’s robots.txt blocks SereneReader
reason-asked = a refresh was asked for
reason-asked-lately = the feed was asked for a short while ago
reason-redirected = a redirect waits for its turn at the next host
reason-alternative = the address gave no feed, so the one that it leads to is tried
reason-no-subscriber = nobody subscribes to the feed
reason-crawl-delay = the site’s robots.txt sets a Crawl-delay
reason-hold = the site asked us to wait, so its host is on hold
reason-host-busy = another request to the same host goes first
reason-resources = this server is short of connections or memory
reason-page-queued = the page is queued, to be read for its preview image
reason-page-retry = the page failed, and is retried a few times
reason-page-rest = the page kept failing, so it rests
reason-page-throttled = the site was too busy for the page, so it rests
reason-page-failed = the site refused the page, and we remember that
reason-page-disallowed = the site’s robots.txt disallows the page
reason-page-dropped = the page waited too long for its turn
reason-page-done = a page is read only once
reason-previews-off = preview images are turned off on this server
reason-icon-kept = a stored icon is checked again now and then
reason-icon-missing = this address gave no icon, and we remember that

## How a request ended

outcome-nothing-new = no new entries
outcome-entries =
    { $count ->
        [one] { $count } new entry
       *[other] { $count } new entries
    }
outcome-not-modified = not modified (304)
outcome-image = found an image
outcome-no-image = found no image
outcome-status = the site answered { $status } ({ $meaning })
outcome-not-a-feed = the response was not a feed
outcome-disallowed = disallowed by robots.txt
outcome-interrupted = SereneReader stopped during the request
failure-refused = the address is not public
failure-dns = the host name was not found
failure-connect = could not connect
failure-certificate = the certificate is not trusted
failure-timeout = timed out
failure-broken = the connection broke
failure-too-large = the response was too large
failure-redirect = the redirects led nowhere
failure-local = this server was short of resources
failure-lost = the node that sent the request fell silent
http-redirect = a redirect that cannot be followed
http-unauthorized = a name and password are needed, as in https://name:password@host/feed
http-forbidden = access is forbidden
http-not-found = not found
http-gone = gone for good
http-too-many = too many requests
http-refused = it refused the request
http-unavailable = unavailable for now
http-server-error = a server error
http-unexpected = an unexpected status
