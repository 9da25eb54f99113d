## Rules

rules = 规则
rules-and-labels = 规则与标签
rule-new = 新建规则
rule-new-lead = 规则对已有文章和新文章都生效。你自己做的标记始终优先。
rule-query = 匹配条件
rule-within = 范围
rule-everywhere = 所有订阅源
rule-folders = 文件夹
rule-feed-left = 已退订的订阅源
rule-then = 操作
rule-hide = 隐藏
rule-read = 标为已读
rule-star = 加星标
rule-label = 加标签
rule-label-as = 加标签“{ $name }”
rule-needs-label = 请填写标签名称。
rule-preview = 预览
rule-would-hide = 将隐藏 { $total } 篇中的 { $count } 篇
rule-would-read = 将把 { $total } 篇中的 { $count } 篇标为已读
rule-would-star = 将为 { $total } 篇中的 { $count } 篇加星标
rule-would-label = 将为 { $total } 篇中的 { $count } 篇加标签
rule-spares = 另有 { $count } 篇匹配，但已有标记。
rule-save = 保存规则
rule-added = 规则已保存，影响了 { $count } 篇文章。
rules-yours = 你的规则
rules-yours-lead = 删除规则会恢复被它隐藏的文章。撤销规则还会收回它做的标记。
rule-matches = { $count } 篇匹配
rule-remove = 删除
rule-undo = 撤销并删除
rule-removed = 规则已删除。
rule-ideas = 现成的规则
rule-idea-shorts = 隐藏 YouTube Shorts
rule-idea-age = 未读超过以下天数的文章标为已读
rule-from = 据此创建规则

## Hidden entries and copies

hidden-entries = 已隐藏的文章
hidden-none = 没有隐藏的文章
hidden-none-lead = 被规则隐藏的文章会列在这里，并注明对应的规则。
hidden-by = 被规则 { $query } 隐藏
hidden-this = 此文章已被规则隐藏。
hidden-show = 恢复显示
hidden-shown = 文章已回到你的列表中。
also-in = 也见于

## Labels and saved searches

labels = 标签
labels-and-searches = 标签与搜索
labels-lead = 可在正文下方为文章加标签，也可交给规则。带标签的文章和星标文章一样会被保留。
label-name = 标签名称
label-add = 添加标签
label-take-off = 移除标签 { $name }
label-entries = { $count } 篇文章
label-delete = 删除
label-delete-question = 删除标签“{ $name }”？
label-delete-lead = 它将从所有文章上移除，添加该标签的规则也会被删除。此操作无法撤销。
label-deleted = 标签已删除。
saved-searches = 已保存的搜索
saved-searches-lead = 搜索后将其保存，侧栏和同步应用就会列出它并显示未读数。
search-save = 保存此搜索
search-to-rule = 创建规则
search-saved = 搜索已保存。
search-removed = 已删除保存的搜索。
collection-rename = 重命名
collection-renamed = 新名称已保存。

## Full articles

full-text = 全文
full-text-original = 显示订阅源中的版本
full-text-turn-on = 开启全文
full-text-turn-off = 关闭全文
full-text-lead = 允许本服务器的读者抓取文章页面的正文。机器人说明页会就此告知发布者。
full-text-is-on = 全文已开启。
full-text-is-off = 全文已关闭。
full-text-waiting = 页面正在排队。
full-text-not-found = 页面中没有找到全文。
full-text-failed = 没有全文：{ $reason }
full-text-for-feed = 抓取全文（需本服务器已开启）

## Webhooks and shared lists

outlets = Webhook 与分享
outlet-secret = 请立即复制，之后不会再显示。
shared-address = 此列表的秘密地址
webhook-secret = 此 Webhook 的签名密钥
webhooks = Webhook
webhooks-lead = 按顺序把文章发送到其他服务，并按 Standard Webhooks 签名。签名密钥只显示一次。
webhook-url = 发送到的地址
webhook-on = 发送
webhook-starred = 加了星标的文章
webhook-new = 新文章
webhook-query = 仅限匹配以下条件（可选）
webhook-add = 添加 Webhook
webhook-failing = 发送失败
webhook-test = 测试
webhook-test-passed = 测试成功：{ $text }
webhook-test-failed = 测试失败：{ $text }
webhook-log = 最近的发送记录
webhook-remove-question = 移除此 Webhook？
webhook-remove-lead = 尚未送达的内容将不再发送，其密钥也会失效。
webhook-removed = Webhook 已删除。
shared-lists = 列表订阅源
shared-lists-lead = 任何搜索都能成为 Atom 订阅源，供稍后阅读服务使用。持有其秘密地址的人都能阅读这些文章。
shared-add = 生成地址
shared-revoke = 撤销
shared-revoke-question = 撤销此地址？
shared-revoke-lead = 读取此列表的服务都将无法继续使用。
shared-revoked = 该地址已失效。

## The search language

query-help = 可用的写法
query-help-words = 两个词都有；短语；词的开头
query-help-operators = 排除；任一；分组
query-help-fields = 在文章的该部分中
query-help-places = 在该订阅源或文件夹中，或带有该标签
query-help-states = 未读；有星标；所有文章
query-help-dates = 按日期或时长
query-help-regex = 正则表达式
query-empty = 请输入一个词，或用 is:any 表示所有文章。
query-only-excludes = 这只排除了一些词。请加上要找的词，或 is:any。
query-no-words = “{ $text }”不含文字或数字。要查找符号，请使用 /正则表达式/。
query-no-value = “{ $text }:”后面没有内容。请把值紧跟在冒号后。
query-unknown-state = 无法识别“is:{ $text }”。请使用 is:unread、is:read、is:starred、is:unstarred 或 is:any。
query-date = “{ $text }”不是日期。请写成 2026-03-31、2026-03、2026，或 7d 这样的时长。
query-regex = /{ $text }/ 不是有效的正则表达式：{ $reason }
query-bracket = 有括号为空或没有闭合。
query-lone-or = OR 的两侧都需要有内容。
query-too-large = 内容过长，或词语、括号、正则表达式过多。
query-unknown-field = “{ $text }:”不是字段，已按普通词处理。
query-unknown-operator = “{ $text }”已按普通词处理。运算符有 OR、表示“且”的空格和表示“非”的 -。
query-no-feed = 没有订阅源与“feed:”后的内容匹配。
query-no-folder = 你没有名为“{ $text }”的文件夹。
query-no-label = 你没有名为“{ $text }”的标签。
query-contradiction = 没有文章能同时满足这些条件。
