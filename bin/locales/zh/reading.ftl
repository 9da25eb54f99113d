## Lists

show = 显示
show-all = 全部
mark-all = 全部标为已读
mark-all-spares = 打开此页面之后到达的文章仍保持未读。
marked-read = 已将 { entry-count }标为已读。
manage-feed = 管理此订阅源
manage-folder = 重命名或删除此文件夹
see-why = 查看原因
no-stars = 还没有星标文章
no-stars-lead = 为文章加上星标即可保存在这里，退订后也会保留。
on-its-way = 正在获取
on-its-way-lead = 部分订阅源正在等待首次抓取。文章到达后会显示在这里。
see-progress = 查看进度
caught-up = 全部读完了
caught-up-lead = 这里没有未读文章。新文章会自动到达。
show-read = 显示已读文章
no-entries = 没有文章
no-entries-lead = 有新内容发布时，会显示在这里。
older-entries = 更早的文章
last-entry = 已经是最后一篇了。

## An entry

mark-starred = 已加星标
mark-read = 已读
untitled = 无标题
attachment = 附件
no-text = 订阅源没有提供这篇文章的正文。
done = 读完：

## Search

search-placeholder = 标题或正文中的词语
search-label = 要查找的词语
search-indexing = 搜索索引仍在更新，可能缺少部分文章。请稍后再试。
search-prompt = 搜索你的全部文章
search-nothing = 没有找到结果
search-help = 文章须包含所有词语。用引号搜索<code>"完整短语"</code>，或用 <code>-词语</code> 排除某个词。

## A reader without feeds

start = 从你喜欢的网站开始
start-lead = 输入网址，SereneReader 会找到它的订阅源，为你带来最新内容。
start-address = 网站或订阅源的地址
start-import = 导入你的订阅源
start-import-lead = 从其他阅读器导入 OPML 文件，文件夹也会保留。
start-discover = 浏览“发现”
start-discover-lead = 看看为此服务器挑选的订阅源。

## Keeping up

news = { $count } 篇新文章
news-many = 有很多新文章
newer-entries = 更新的文章
first-entry = 已经是第一篇了。
mark-question = 标为已读
mark-everything = 此列表中的全部文章
mark-older = { span-days }前的文章
marked-above = 已将上方文章标为已读。

## Around an article

loading = 正在加载…
article-unreachable = 无法加载这篇文章。
try-again = 重试
show-images = 显示图片
missing-image = 图片：
play-video = 播放视频
play-video-hint = 播放之前不会从 YouTube 加载任何内容。
player = 正在播放
player-close = 关闭播放器
no-recent = 还没有读过文章
no-recent-lead = 你最近读过的文章会显示在这里，最近的在前。
comments = 评论
