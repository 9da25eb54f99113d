## What is wrong with a form

refused-failed = 操作未成功：{ $outcome }。
refused-not-a-feed = 该地址没有订阅源。请在网站上找到 RSS 或 Atom 链接后再添加。
refused-feed-paused = 该订阅源已暂停，请先恢复。
refused-full-text-off = 此服务器未开启全文功能，所有者可以开启。
wrong-address = 这不是网址。请输入类似 https://blog.example/feed.xml 的地址。
wrong-scheme = 只能获取 http 和 https 地址。
wrong-address-length = 该地址太长。
wrong-host = 这不是单个主机的名称。请输入类似 blog.example 的名称，或该主机上的地址。
wrong-length = 名称超过了 { $most } 个字符，请缩短。
wrong-empty-name = 名称不能为空。
wrong-account-name = 账户名须为 1 到 { $most } 个字母、数字或 . _ - @ +，请换一个。
wrong-password-length = 密码须为 { $least } 到 { $most } 个字符，请换一个。
wrong-password-alone = 填写密码时还需要填写用户名。
wrong-miniflux-token = Miniflux 不接受该密钥。请在其“设置”的“API 密钥”中创建一个。
wrong-delay = 间隔须在 0 到 { $most } 秒之间。如需更久，请暂停该主机。
taken-label = 已有同名标签，请换一个名称。
taken-search = 已有同名的已保存搜索，请换一个名称。
too-many-feeds = 每个账户最多有 { $most } 个订阅源，这样会达到 { $wanted } 个。请移除一些，或请管理员调高 max_feeds。
too-many-labels = 每个账户最多有 { $most } 个标签，请删除一些。
too-many-rules = 每个账户最多有 { $most } 条规则和已保存搜索。请移除一些，或用 OR 合并。
too-many-tokens = 每个账户最多有 { $most } 个令牌，请先撤销一个。
too-many-webhooks = 每个账户最多有 { $most } 个 Webhook，请移除一个。
too-many-shared = 每个账户最多共享 { $most } 个列表，请撤销一个。
missing-already-gone = 该项已被移除。
missing-label = 你没有这个标签。
missing-search = 你没有这个已保存搜索。

## Files that cannot be imported

wrong-file = { $file }：{ $fault }
file-unknown = 这既不是 OPML 文件，也不是已知的其他阅读器的导出文件。请将订阅导出为 OPML 后再导入。
file-empty = 文件是空的，请重新导出。
file-feed = 这是一个订阅源，而不是 OPML 订阅列表。请用它的地址添加。
file-packed = 只能读取没有密码的 zip 文件。请解压后导入其中的内容。
file-damaged = 文件已损坏（{ $detail }）。请重新导出或下载。
file-not-utf8 = JSON 必须使用 UTF-8 编码，而此文件不是。请重新导出，或另存为 UTF-8。
file-too-large = 内容超过了 { $size } 的上限，请分批导入。
file-entry-too-large = 其中一篇文章太大，请将其移除。
file-too-many = 其中的文件、订阅源或文章数量超过了上限，请分批导入。
file-tangled = 其标记嵌套过深或损坏严重，无法读取。请重新导出。
