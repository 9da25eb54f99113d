## The hosts that the bot visits, for the owner

hosts = 主机
hosts-title = 爬虫访问的主机
hosts-lead = 如果有发布者投诉，请查找其主机，查看最近 { $count } 天的情况，并可暂停或放慢对它的访问。
hosts-name = 主机名，或该主机上的任意地址
hosts-look-up = 查找
hosts-bad-name = 这不是单个主机的名称。请输入类似 blog.example 的名称。
hosts-controlled = 已暂停或已放慢
hosts-busiest = 请求最多
hosts-refusing = 拒绝最多
hosts-summary = { status-request-count }，{ $refused } 个被拒绝，{ $size }

## One host

host-paused = 已暂停
host-slowed = 已放慢
host-pause = 暂停
host-resume = 恢复
host-was-paused = 爬虫不再向该主机发送任何请求。
host-was-resumed = 爬虫已恢复访问该主机。
host-paused-note = 该主机已暂停。它的订阅源不会刷新，也无法添加新的订阅源。
host-requests-hint = 最近 { $count } 天
host-refused = 被拒绝
host-refused-hint = 状态为 401、403、429 或 503
host-unanswered = 无响应
host-bytes = 已接收
host-bytes-hint = 解压之前
host-waits = 访问频率
host-last = 最近一次请求
host-concurrency = 至多 { status-request-count }
host-hold = 暂缓访问
host-hold-until = 它要求我们等到 { $when }。
host-pace = 节奏
host-own-pace = 请求间隔 { $span }，根据它的拒绝得出
host-domain-pace = { $name } 的所有主机合计，请求间隔 { $span }
host-pages = 文章页面
host-pages-spared = 由于它们没有提供图片，每 { $count } 个只尝试一个。
host-delay = 你自己设定的请求间隔（秒）
host-delay-save = 设置间隔
host-delay-saved = 更改已立即生效。
host-robots-reread = 重新读取
host-robots-asked = 旧的 robots.txt 已不再有效。
host-robots-unreadable = 无法读取。
host-robots-ours = 其中有针对 SereneReader 的规则。
host-robots-star = 其中有针对所有爬虫的规则。
host-robots-none = 其中没有适用于我们的规则。
host-robots-expires = 我们的副本将在{ $when }过期。
host-robots-expired = 下次请求之前会重新读取。
host-days = 每日情况
host-day = 日期（UTC）
host-kind = 类型
host-feeds = 订阅源及其订阅者
host-feeds-lead = 仅由他人订阅的订阅源只显示站点，因为其地址可能含有令牌。
host-more-feeds = 另有 { $count } 个。

## Kinds of request

kind-feed = 订阅源
kind-page = 文章页面
kind-icon = 图标
kind-robots = robots.txt
kind-other = 其他

## Waits that a host or the network causes

reason-paced = 网站拒绝过请求，因此我们拉开了请求间隔
reason-domain-paced = 同一域名下的网站拒绝过请求，因此轮流访问它们
reason-paused = 本服务器的运营者已暂停对该网站的所有请求
reason-slowed = 本服务器的运营者已放慢对该网站的请求
reason-offline = 本服务器处于离线状态，与该网站无关
reason-page-skipped = 该网站的页面没有提供预览图，因此很少尝试
refused-paused = 本服务器的运营者已暂停对该网站的所有请求。请联系运营者恢复。
offline = 本服务器已离线：自 { $when } 起无法连接任何网站。恢复联网后，你的订阅源会自动更新。
