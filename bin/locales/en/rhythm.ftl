## When a feed posts, and when we ask

rhythm = Rhythm
habit-unknown = It has posted too little to show a habit.
habit-silent = It has not posted for { $span }.
habit-weekly = It usually posts every { $day } around { $time }.
habit-at-time = It usually posts around { $time }.
habit-every = It posts about every { $span }, at no fixed time.
rhythm-requests =
    { $count ->
        [one] We ask about once a day.
       *[other] We ask about { $count } times a day.
    }
rhythm-label = The next seven days: when the feed is likely to post, and when we plan to ask
rhythm-posts = Likely to post
rhythm-asks = We ask
hub-waiting = Its hub, { $host }, has not confirmed a subscription.
hub-reliable = Its hub, { $host }, tells us of new entries at once.
hub-unreliable = Its hub, { $host }, has missed an entry, so we do not rely on it.
