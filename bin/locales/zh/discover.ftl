## Browsing

discover-lead = 为此服务器挑选的订阅源。订阅前可以先预览。
discover-categories = 分类
discover-everything = 全部
discover-preview = 预览
subscribe = 订阅
subscribed = 已订阅
discover-empty = 这里还没有内容
discover-empty-owner = 在下方添加订阅源，此服务器上的所有读者都能浏览。
discover-empty-reader = 服务器所有者还没有挑选订阅源。你可以<a href="/add">自行添加</a>。
preview-from = 来自<a href="/discover">发现</a>的预览
preview-empty = 没有可显示的文章
preview-empty-lead = 目前没有存储此订阅源的文章。
preview-fetch = 获取预览

## For the owner

discover-add = 添加到“发现”
discover-add-lead = 只有你可以这样做。订阅源经过一次检查后，会展示给所有读者。
discover-category = 分类
discover-add-submit = 检查并添加
discover-added = 已添加“{ $title }”。
discover-remove = 从“发现”中移除
discover-removed = 已从“发现”中移除“{ $title }”。
