## Import and export

import-title = 导入和导出
import = 导入
import-lead = 其他阅读器可将订阅源导出为 OPML 文件。文件夹会保留，已有的订阅源保持不变。
import-file = OPML 文件
import-too-many = 短时间内导入次数太多。
import-added = 已添加 { feed-count }。
import-added-some = { import-added }另有 { $already } 个已经订阅。
import-cut-short = 文件不完整，可能缺少订阅源。请重新导出后再导入一次。
import-garbled = 文件的编码与首行声明不完全一致，部分名称含有 �。你可以在<a href="/feeds">订阅源</a>中重命名。
import-left-out = 已跳过 { $count } 行
import-where = 位置
import-why = 原因
import-first = 以上是前 { $count } 条。
export = 导出
export-lead = 以 OPML 格式导出全部订阅源和文件夹。如果订阅源地址中含有密码，文件中也会包含。
export-download = 下载 OPML

## Progress

progress-title = 正在抓取你的订阅源
progress-lead = 各网站会依次抓取，可能需要一些时间。离开此页面后仍会继续。
progress-done = 订阅源已就绪
progress-done-lead = 所有订阅源都已完成首次抓取。
progress-tally = 已抓取 { $fetched } 个，共 { feed-count }
progress-troubled = { feed-count }有问题
progress-again = 刷新
