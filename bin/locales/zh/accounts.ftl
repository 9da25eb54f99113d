## Signing in

sign-in = 登录
sign-out = 退出登录
account-name = 用户名
password = 密码
sign-in-not-set-up = 所有者还没有密码。请打开 <code>serene serve</code> 启动时输出的链接，或运行 <code>serene user passwd</code> 来设置，然后以 <code>owner</code> 登录。
sign-in-forgotten = 忘记密码了？服务器管理员可以用 <code>serene user passwd</code> 设置新密码，所有者的密码也可以。
enter = 请进
enter-lead = 此链接可用于登录一次。
enter-spent = 此链接有误或已被使用。重启服务器可获得新链接。
welcome = 欢迎
welcome-lead = 为所有者账户设置密码，这个阅读器就是你的了。
welcome-name = 你的登录名
start-reading = 开始阅读
password-hint = 至少 { $count } 个字符。几个不相关的词语就很好。

## One’s own settings

signed-in-as = 当前登录：<bdi>{ $name }</bdi>
settings-general = 常规
password-lead = 更改密码后，其他浏览器上的登录将失效。
password-current = 当前密码
password-new = 新密码
password-change = 更改密码
password-changed = 密码已更改。
password-current-wrong = 当前密码不正确。
sessions = 登录位置
session-this = 此浏览器
sessions-end = 退出其他所有登录
sessions-ended = 已退出该处的登录。
credential-made = 创建于 { $when }
credential-used = 上次使用：{ $when }
credential-unused = 尚未使用

## Tokens

tokens = 应用和令牌
token-issued = 用于 <bdi>{ $name }</bdi> 的令牌
token-issued-lead = 请立即复制。令牌不会被保存，之后无法再次显示。
token-make = 创建令牌
token-make-lead = 令牌可让一个应用或脚本无需密码即可使用你的账户。
token-purpose = 令牌的用途
token-purpose-short = 用途
token-submit = 创建
tokens-yours = 你的令牌
token-revoke = 撤销
token-revoked = 令牌已撤销。
apps = 在其他应用中阅读
apps-lead = 在应用中添加“Google Reader”或“FreshRSS”类型的账户。
apps-server = 服务器
apps-password = 本页生成的令牌
apps-api = 程序通过 <code>Authorization: Bearer</code> 向 JSON API 发送令牌，接口说明见 <code>/api/v1/openapi.json</code>。

## Other people’s accounts

accounts = 账户
account-since = 创建于 { $when }
account-you = 你
account-add = 添加账户
account-add-lead = 每位读者都有自己的订阅源、标记和星标。任何人都不能自行注册。
account-first-password = 初始密码
account-submit = 添加
account-added = { $name } 现在可以登录了。
account-reset = 为 <bdi>{ $name }</bdi> 设置新密码
account-reset-lead = 这会让对方在所有浏览器中退出登录，并撤销其令牌、Webhook 和共享列表。
account-reset-submit = 设置密码
account-was-reset = 已为 { $name } 设置新密码。
account-remove = 删除此账户
account-remove-question = 删除此账户？
account-remove-lead = <bdi>{ $name }</bdi> 的订阅源、星标和令牌将一并删除。此操作无法撤销。
account-removed = 已删除 { $name }。
copy = 复制
token-revoke-question = 撤销此令牌？
token-revoke-lead = 使用“<bdi>{ $name }</bdi>”的应用将无法继续工作。
sign-in-elsewhere = 只能通过 HTTPS 登录。此服务器的地址是 <a href="{ $address }">{ $address }</a>。
account-name-taken = 已有同名账户。
password-revoke = 同时撤销我的应用令牌、Webhook 和共享列表
tokens-theirs = 对方的令牌
tokens-revoke = 全部撤销
tokens-revoked = 令牌已撤销。
