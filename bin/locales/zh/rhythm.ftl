## When a feed posts, and when we ask

rhythm = 更新规律
habit-unknown = 更新太少，还看不出规律。
habit-silent = 已有 { $span }没有更新。
habit-weekly = 通常在每{ $day } { $time } 左右更新。
habit-at-time = 通常在 { $time } 左右更新。
habit-every = 大约每 { $span }更新一次，时间不固定。
rhythm-requests = 我们每天大约请求 { $count } 次。
rhythm-label = 未来七天：订阅源可能更新的时间，以及我们计划请求的时间
rhythm-posts = 可能更新
rhythm-asks = 我们的请求
hub-waiting = 它的 hub（{ $host }）尚未确认订阅。
hub-reliable = 它的 hub（{ $host }）会立即通知我们新文章。
hub-unreliable = 它的 hub（{ $host }）漏报过文章，因此我们不依赖它。
