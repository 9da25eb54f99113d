## How the reader looks in this browser

appearance = 外观
appearance-lead = 仅用于此浏览器。“自动”会跟随你的设备。
automatic = 自动
language = 语言
theme = 主题
theme-light = 浅色
theme-dark = 深色
order = 排序
order-newest = 最新在前
order-oldest = 最早在前
density = 列表
density-roomy = 宽松
density-compact = 紧凑
text = 字号
text-small = 小
text-medium = 中
text-large = 大
text-largest = 特大
width = 正文宽度
width-narrow = 窄
width-medium = 中
width-wide = 宽
images = 图片
images-always = 始终显示
images-asked = 按需显示
