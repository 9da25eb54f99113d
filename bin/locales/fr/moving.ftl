## A feed's own settings

feed-options = Options
feed-option-paused = Mettre en pause : aucun nouvel article, les actuels restent
feed-option-keep-out = Exclure des Non lus : n’afficher ses articles que sous le flux et son dossier
feed-changes-too-many = Cela fait beaucoup de modifications d’un coup.
feed-address = Adresse
feed-address-title = Changer l’adresse ou le mot de passe
feed-address-lead = La nouvelle adresse est d’abord vérifiée. Vous gardez vos articles, votre état de lecture et vos favoris, et rien ne change pour les autres.
feed-address-check = Vérifier et enregistrer
feed-username = Identifiant sur le site
feed-password = Mot de passe sur le site
feed-password-hint = La plupart des flux n’en ont pas besoin. Un mot de passe vide reste inchangé, sauf si le flux change de site. Un identifiant vide supprime les deux.
