## Words that many pages share

back = 返回
cancel = 取消
save = 保存
saved = 已保存。
remove = 移除
name = 名称
none = 无
pages = 分页
page-previous = 上一页
page-next = 下一页
entry-count = { $count } 篇文章
feed-count = { $count } 个订阅源
size-kib = { $count } KiB
size-mib = { $count } MiB

## The frame around every page

skip = 跳到正文
views = 视图
unread = 未读
starred = 星标
all-entries = 全部文章
search = 搜索
feeds = 订阅源
discover = 发现
settings = 设置
sidebar = 订阅源和文件夹
sidebar-folder = { $folder } 中的订阅源
sidebar-troubled-folder = 含有需要处理的订阅源
sidebar-troubled-feed = 此订阅源需要处理
sidebar-troubled = 需要处理
sidebar-more = 还有 { $count } 个
manage-feeds = 管理订阅源
keys = 键盘快捷键
next-entry = 下一篇
key-previous = 上一篇
key-open = 打开或关闭文章
toggle-read = 标为已读或未读
toggle-star = 添加或取消星标
view-original = 查看原文
key-help = 显示或隐藏此列表
key-above = 将上方文章标为已读
key-news = 显示新文章

## Undoing

undo = 撤销
undone = 已撤销。
undo-too-late = 已无法撤销。

## When the server cannot be asked

unreachable = 无法连接服务器。你的标记已保留，恢复连接后会自动保存。
signed-out = 登录已失效。你的标记已保留，<a href="/sign-in">重新登录</a>后会自动保存。
copied = 已复制。
recent = 最近阅读
