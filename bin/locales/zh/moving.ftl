## A feed's own settings

feed-options = 选项
feed-option-paused = 暂停：不再接收新文章，保留现有文章
feed-option-keep-out = 不计入“未读”：仅在该订阅源及其文件夹中显示文章
feed-changes-too-many = 短时间内修改次数太多。
feed-address = 地址
feed-address-title = 更改地址或密码
feed-address-lead = 新地址会先经过检查。你的文章、已读状态和星标都会保留，也不会影响其他人的订阅。
feed-address-check = 检查并保存
feed-username = 网站用户名
feed-password = 网站密码
feed-password-hint = 大多数订阅源不需要填写。密码留空则保持不变（订阅源迁至其他网站时除外）；用户名留空则两者都会清除。
