## Headings

problem-not-found = 未找到
problem-forbidden = 没有权限
problem-wait = 请稍等
problem-too-large = 内容过大
problem-ours = 出错了
problem-other = 操作未成功
front-page = 返回首页

## Causes

no-page = 此地址没有页面。
not-understood = 无法识别该地址或表单，或其内容不完整。请返回并刷新页面后重试。
our-fault = 这是服务器的问题，详情见其日志。请稍后再试。
try-again-in = { $cause }请在 { $span }后重试。
must-wait = 需要等待：{ $reason }。
too-many-guesses = 密码错误次数过多。
form-too-large = 超出了 { $size } 的上限。未做任何更改。
form-too-slow = 发送耗时过长。未做任何更改。
form-broke-off = 只收到了部分内容。未做任何更改。
form-expired = 该表单已过期或来自其他网站。未做任何更改。请返回并刷新页面，允许 Cookie 后重试。
wrong-password = 用户名或密码不正确。
owner-only = 只有所有者可以这样做。
refused-blocked = 网站的 robots.txt 屏蔽了 SereneReader，只有发布者才能解除。
refused-busy = 同时检查的订阅源太多。请稍后再试。
refused-stopping = SereneReader 正在停止。请在恢复后重试。
refused-no-node = 机器人正在切换到另一台机器，最多需要两分钟。请稍后重试。
database-away = 服务器暂时无法连接数据库。已保存的内容不会丢失。请稍后重试。
missing-account = 没有这个账户。
missing-feed = 你没有订阅该订阅源。
missing-listing = 该订阅源不在“发现”中。
missing-folder = 你没有这个名称的文件夹。
missing-entry = 找不到这篇文章，它可能已被删除。
missing-credential = 该会话或令牌已失效。
missing-setup-link = 此设置链接有误或已被使用。如果所有者已有密码，请登录，或在服务器上用“serene user passwd owner”更换；否则请重启服务器以获得新链接。
technical = 操作未成功。原因（英文）：{ $detail }
