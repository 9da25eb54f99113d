## How the bot is doing, for the owner

status = 爬虫
status-title = 爬虫运行状况
status-lead = 发布者可以在<a href="/bot">爬虫说明页</a>了解它。
status-signed = 它的请求以 { $origin } 的名义签名，发布者可以验证。
status-unsigned = 它的请求不带签名，发布者无法验证。设置 public_url 即可启用签名。
status-requests = 请求
status-requests-hint = 自服务器启动以来
status-unchanged = 未修改
status-unchanged-hint = 的订阅源响应为 304
status-lateness = 延迟
status-lateness-hint = 仅计我们自身，不含网站要求的等待
status-holds = 暂缓访问的主机
status-holds-hint = 它们要求我们放慢速度
status-feeds = 所有人的订阅源
status-new-hint = { $count } 个尚未抓取
status-failing-hint = 重试间隔逐渐变长
status-blocked-hint = 由网站的 robots.txt 屏蔽
status-gone-hint = 据网站自己所说
status-in-flight = 进行中
status-request-count = { $count } 个请求
status-queued = 排队中
status-queue = { feed-count }、{ $pages } 个文章页面和 { status-icons }
status-icons = { $icons } 个图标
status-stored = 已存储
status-store = { entry-count }和 { status-icons }
status-readers = 读者
status-accounts = { $count } 个账户，共 { $feeds } 个订阅
status-version = 版本
