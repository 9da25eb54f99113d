## Adding a feed

add-title = 添加订阅源
add-lead = 输入订阅源的地址，或提供订阅源的网站地址。
address = 地址
folder = 文件夹
add-which = 选择哪个订阅源？
add-choices = 该页面提供了 { $count } 个，请选择要订阅的一个。
add-untitled = 无标题订阅源
add-folder-hint = 选择已有文件夹，或输入新名称。
add-submit = 添加
add-import = 改为导入列表
add-too-many = 一次添加的订阅源太多了，可以改为导入列表。
add-already = 你已经订阅了“{ $title }”。
add-done = 已订阅“{ $title }”。

## The list of feeds

subscriptions = 订阅
health = 健康状况
no-feeds = 还没有订阅源
no-feeds-lead = 可以通过地址添加、导入列表，或浏览“发现”。
feeds-find = 在 { feed-count }中查找
feeds-find-label = 按名称、文件夹或地址查找订阅源
feeds-not-found = 没有订阅源的名称、文件夹或地址包含该内容。
feeds-latest = 最新：{ $when }
no-folder = 未分类
rename = 重命名或删除

## One feed

feed-read = 阅读文章
feed = 订阅源
feed-site = 网站
feed-entries = 文章
feed-with-unread = { $count } 篇，其中 { $unread } 篇未读
feed-filing = 名称和文件夹
feed-filing-lead = 名称留空则使用订阅源自己的名称。
unsubscribe = 退订
unsubscribe-question = 退订此订阅源？
unsubscribed = 已退订“{ $title }”。

## Folders

folder-title = 重命名文件夹
folder-rename = 重命名 <bdi>{ $name }</bdi>
folder-name = 文件夹名称
unsubscribe-lead = 此操作无法撤销：其地址含有（或曾含有）密码，如果没有其他人订阅，它会被立即删除。星标文章会保留。
folder-lead = 子文件夹会一并更改。输入另一个文件夹的名称可合并两者。
folder-remove = 删除此文件夹
folder-remove-lead = 其中的订阅源和子文件夹会保留。
folder-removed = 文件夹已删除。

## Many feeds at once

feeds-silent = 一年未更新
feeds-unopened = 从未阅读
feeds-none-such = 没有符合条件的订阅源。
select = 选择 { $name }
select-all = 选择本页全部
selection = 对所选订阅源
selection-empty = 请先选择订阅源。
selection-move = 移动
selection-moved = 已移动 { feed-count }。
selection-retried = 已抓取：{ $fetched }。失败：{ $failed }。等待中：{ $waiting }。
selection-left = 已退订 { feed-count }。
selection-left-some = { selection-left }另有 { $private } 个含密码的订阅源会被永久删除，请到各自的页面退订。
selection-pause = 暂停
selection-resume = 恢复
selection-paused = 已暂停 { feed-count }。
selection-resumed = 已恢复 { feed-count }。
feed-is-paused = 已暂停
