## Spans of time, and moments

span-seconds = { $count } 秒
span-minutes = { $count } 分钟
span-hours = { $count } 小时
span-days = { $count } 天
time-just-now = 刚刚
time-soon = 即将
time-ago = { $span }前
time-ahead = { $span }后
date-long = { $year }年{ $month }月{ $day }日
date-short = { $year }年{ $month }月{ $day }日
date-this-year = { $month }月{ $day }日
clock = { $time } UTC
date-and-clock = { date-short } { clock }
month-long = { $month }月
month-short = { $month }月
weekday =
    { $day ->
        [Mon] 星期一
        [Tue] 星期二
        [Wed] 星期三
        [Thu] 星期四
        [Fri] 星期五
        [Sat] 星期六
       *[Sun] 星期日
    }
