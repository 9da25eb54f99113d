## A feed’s health

health-title = Feed health
health-well = All is well
health-well-lead = If a feed fails, is blocked or goes away, you will find it here with the reason.
state-new = New
state-ok = Healthy
state-failing = Failing
state-blocked = Blocked
state-gone = Gone
cause-blocked = The site’s robots.txt blocks SereneReader. The feed resumes by itself if that changes.
cause-wait = The site asked us to wait until { $when }.
cause-gone = The site says that this feed is gone for good.
cause-was-gone = The site once said that this feed was gone, so we rarely try it. Its latest answer was different: { $cause }.
cause-failed = The request failed: { $cause }.
cause-unknown = The last request failed.
next-fetch = Next fetch { $when }: { $reason }.
next-fetch-now = Next fetch now: { $reason }.
next-fetch-never = No fetch is planned: { $reason }.
fetch-now = Fetch now
retry-now = Retry now
fetched = Fetched: { $outcome }.

## The latest requests

plot-empty = No requests have been sent yet.
plot-label = Recent requests: { $count }, of which { $failed } failed
plot-fresh = New entries
plot-same = Nothing new
plot-failed = Failed
log = Recent requests
log-when = When
log-outcome = Outcome
log-took = Took
