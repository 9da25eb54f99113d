## Spans of time, and moments

span-seconds =
    { $count ->
        [one] { $count } seconde
       *[other] { $count } secondes
    }
span-minutes =
    { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
span-hours =
    { $count ->
        [one] { $count } heure
       *[other] { $count } heures
    }
span-days =
    { $count ->
        [one] { $count } jour
       *[other] { $count } jours
    }
time-just-now = à l’instant
time-soon = dans un instant
time-ago = il y a { $span }
time-ahead = dans { $span }
date-long = { $day } { month-long } { $year }
date-short = { $day } { month-short } { $year }
date-this-year = { $day } { month-short }
clock = { $time } UTC
date-and-clock = { date-short }, { clock }
month-long =
    { $month ->
        [1] janvier
        [2] février
        [3] mars
        [4] avril
        [5] mai
        [6] juin
        [7] juillet
        [8] août
        [9] septembre
        [10] octobre
        [11] novembre
       *[12] décembre
    }
month-short =
    { $month ->
        [1] janv.
        [2] févr.
        [3] mars
        [4] avr.
        [5] mai
        [6] juin
        [7] juil.
        [8] août
        [9] sept.
        [10] oct.
        [11] nov.
       *[12] déc.
    }
weekday =
    { $day ->
        [Mon] lundi
        [Tue] mardi
        [Wed] mercredi
        [Thu] jeudi
        [Fri] vendredi
        [Sat] samedi
       *[Sun] dimanche
    }
