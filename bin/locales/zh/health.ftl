## A feed’s health

health-title = 订阅源健康状况
health-well = 一切正常
health-well-lead = 如果订阅源出错、被屏蔽或消失，会连同原因显示在这里。
state-new = 新添加
state-ok = 正常
state-failing = 出错
state-blocked = 被屏蔽
state-gone = 已消失
cause-blocked = 网站的 robots.txt 屏蔽了 SereneReader。解除后订阅源会自动恢复。
cause-wait = 网站要求我们等到 { $when }。
cause-gone = 网站表示此订阅源已永久移除。
cause-was-gone = 网站曾表示此订阅源已移除，因此我们很少再尝试。最近一次的结果有所不同：{ $cause }。
cause-failed = 请求失败：{ $cause }。
cause-unknown = 上次请求失败。
next-fetch = 下次抓取（{ $when }）：{ $reason }。
next-fetch-now = 即将抓取：{ $reason }。
next-fetch-never = 没有抓取计划：{ $reason }。
fetch-now = 立即抓取
retry-now = 立即重试
fetched = 已抓取：{ $outcome }。

## The latest requests

plot-empty = 还没有发送过请求。
plot-label = 最近 { $count } 次请求，其中 { $failed } 次失败
plot-fresh = 有新文章
plot-same = 没有更新
plot-failed = 失败
log = 最近的请求
log-when = 时间
log-outcome = 结果
log-took = 耗时
