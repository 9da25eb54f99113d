## When a feed posts, and when we ask

rhythm = Ritme
habit-unknown = De feed heeft te weinig gepubliceerd om een gewoonte te zien.
habit-silent = De feed heeft al { $span } niets gepubliceerd.
habit-weekly = De feed publiceert meestal op { $day } rond { $time }.
habit-at-time = De feed publiceert meestal rond { $time }.
habit-every = De feed publiceert ongeveer om de { $span }, niet op een vaste tijd.
rhythm-requests =
    { $count ->
        [one] We vragen hem ongeveer één keer per dag op.
       *[other] We vragen hem ongeveer { $count } keer per dag op.
    }
rhythm-label = De komende zeven dagen: wanneer de feed waarschijnlijk publiceert, en wanneer we hem opvragen
rhythm-posts = Kans op een bericht
rhythm-asks = We vragen op
hub-waiting = De hub, { $host }, heeft geen abonnement bevestigd.
hub-reliable = De hub, { $host }, meldt ons nieuwe berichten meteen.
hub-unreliable = De hub, { $host }, heeft een bericht gemist, dus we vertrouwen er niet op.
