## When a feed posts, and when we ask

rhythm = Rythme
habit-unknown = Ce flux a trop peu publié pour montrer une habitude.
habit-silent = Ce flux n’a rien publié depuis { $span }.
habit-weekly = Ce flux publie en général le { $day } vers { $time }.
habit-at-time = Ce flux publie en général vers { $time }.
habit-every = Ce flux publie sans heure fixe, à environ { $span } d’intervalle.
rhythm-requests =
    { $count ->
        [one] Nous le consultons environ une fois par jour.
       *[other] Nous le consultons environ { $count } fois par jour.
    }
rhythm-label = Les sept prochains jours : quand le flux devrait publier, et quand nous comptons le consulter
rhythm-posts = Publication probable
rhythm-asks = Nos requêtes
hub-waiting = Son hub, { $host }, n’a pas confirmé d’abonnement.
hub-reliable = Son hub, { $host }, nous annonce aussitôt les nouveaux articles.
hub-unreliable = Son hub, { $host }, a manqué un article, donc nous ne comptons pas sur lui.
