## Spans of time, and moments

span-seconds =
    { $count ->
        [one] { $count } seconde
       *[other] { $count } seconden
    }
span-minutes =
    { $count ->
        [one] { $count } minuut
       *[other] { $count } minuten
    }
span-hours = { $count } uur
span-days =
    { $count ->
        [one] { $count } dag
       *[other] { $count } dagen
    }
time-just-now = zojuist
time-soon = zo meteen
time-ago = { $span } geleden
time-ahead = over { $span }
date-long = { $day } { month-long } { $year }
date-short = { $day } { month-short } { $year }
date-this-year = { $day } { month-short }
clock = { $time } UTC
date-and-clock = { date-short }, { clock }
month-long =
    { $month ->
        [1] januari
        [2] februari
        [3] maart
        [4] april
        [5] mei
        [6] juni
        [7] juli
        [8] augustus
        [9] september
        [10] oktober
        [11] november
       *[12] december
    }
month-short =
    { $month ->
        [1] jan
        [2] feb
        [3] mrt
        [4] apr
        [5] mei
        [6] jun
        [7] jul
        [8] aug
        [9] sep
        [10] okt
        [11] nov
       *[12] dec
    }
weekday =
    { $day ->
        [Mon] maandag
        [Tue] dinsdag
        [Wed] woensdag
        [Thu] donderdag
        [Fri] vrijdag
        [Sat] zaterdag
       *[Sun] zondag
    }
