## Browsing

discover-lead = Des flux choisis pour ce serveur. Jetez-y un œil avant de vous abonner.
discover-categories = Catégories
discover-everything = Tout
discover-preview = Aperçu
subscribe = S’abonner
subscribed = Abonné
discover-empty = Rien pour l’instant
discover-empty-owner = Ajoutez des flux ci-dessous : tous les lecteurs de ce serveur pourront les parcourir.
discover-empty-reader = Le propriétaire de ce serveur n’a choisi aucun flux. Vous pouvez <a href="/add">ajouter les vôtres</a>.
preview-from = Un aperçu de <a href="/discover">Découvrir</a>
preview-empty = Aucun article à afficher
preview-empty-lead = Aucun n’est enregistré pour ce flux en ce moment.
preview-fetch = Récupérer un aperçu

## For the owner

discover-add = Ajouter à Découvrir
discover-add-lead = Vous seul pouvez le faire. Le flux est vérifié une fois, puis proposé à tous les lecteurs.
discover-category = Catégorie
discover-add-submit = Vérifier et ajouter
discover-added = « { $title } » a été ajouté.
discover-remove = Retirer de Découvrir
discover-removed = « { $title } » a été retiré de Découvrir.
