## Import and export

import-title = 导入和导出
import = 导入
import-lead = 可导入 OPML 文件、YouTube 订阅列表、本阅读器的存档，或 FreshRSS、Miniflux、Inoreader、Feedly、Feedbin、Tiny Tiny RSS、NewsBlur、Nextcloud News 的导出文件。星标、已读状态和标签会一并导入，已有的内容保持不变。可以同时选择多个文件。
import-file = 要导入的文件
import-too-many = 短时间内导入次数太多。
import-added = 已添加 { feed-count }。
import-added-some = { import-added }另有 { $already } 个已经订阅。
import-cut-short = 文件不完整，可能缺少订阅源。请重新导出后再导入一次。
import-garbled = 文件的编码与首行声明不完全一致，部分名称含有 �。你可以在<a href="/feeds">订阅源</a>中重命名。
import-left-out = 已跳过 { $count } 项
import-where = 位置
import-why = 原因
import-first = 以上是前 { $count } 条。
export = 导出
export-lead = zip 文件包含整个账户：订阅源、文章、标记、标签和规则，采用 FreshRSS 的格式。OPML 只包含订阅源和文件夹。如果订阅源地址中含有密码，两种文件中都会包含。
export-download = 下载 OPML
import-latest = 查看最近一次导入
import-mark-read = 将早于本次迁移的文章标为已读（导出文件中列为未读的除外）
import-under-way = 你的另一项导入正在进行，请在完成后重试。
import-miniflux = 从运行中的 Miniflux 导入
import-miniflux-lead = Miniflux 不会把星标导出为文件，因此需要通过其 API 读取。请在它的“设置”→“API 密钥”中创建密钥。密钥只会发送到该地址，不会被保存。
import-miniflux-key = API 密钥
import-paused = 保持暂停：{ $count } 个。
import-entries = 已导入 { entry-count }：星标 { $starred } 篇，未读 { $unread } 篇，带标签 { $labelled } 篇。
import-entries-already = 此前已导入过 { entry-count }。
import-rules = 规则：{ $rules } 条。保存的搜索：{ $searches } 个。
import-starts-unread = 新订阅源列出的文章起初都是未读。若想从头开始，请<a href="/import">再次导入相同的文件</a>，并将较早的文章标为已读。
import-waiting = 没有星标或标签的文章，要在订阅其订阅源后才会显示。这样的有 { entry-count }，请同时导入 OPML。
import-full-text = 原先有 { feed-count }开启了全文。本服务器尚未开启此功能，需由所有者开启。
import-lacking = SereneReader 没有对应的功能，以下内容未导入：
export-all = 下载全部

## Progress

progress-title = 正在抓取你的订阅源
progress-lead = 各网站会依次抓取，可能需要一些时间。离开此页面后仍会继续。
progress-done = 订阅源已就绪
progress-done-lead = 所有订阅源都已完成首次抓取。
progress-tally = 已抓取 { $fetched } 个，共 { feed-count }
progress-troubled = { feed-count }有问题
progress-again = 刷新
progress-reading = 正在从 Miniflux 读取
progress-storing = 正在导入
progress-failed = 导入已中止
progress-work-lead = 离开此页面后仍会继续。
progress-work-tally = { $done } / { $count }
progress-hold = <bdi>{ $host }</bdi> 还有 { feed-count }在等待，将于{ $when }再次请求：{ $reason }。
