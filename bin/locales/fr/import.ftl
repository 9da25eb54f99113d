## Import and export

import-title = Import et export
import = Importer
import-lead = Les autres lecteurs exportent leurs flux dans un fichier OPML. Les dossiers sont conservés, et les flux que vous avez déjà restent tels quels.
import-file = Fichier OPML
import-too-many = Cela fait beaucoup d’imports d’un coup.
import-added =
    { $count ->
        [one] { $count } flux ajouté.
       *[other] { $count } flux ajoutés.
    }
import-added-some = { import-added } Vous en aviez déjà { $already }.
import-cut-short = Le fichier est tronqué : des flux peuvent manquer. Exportez-le de nouveau, puis importez-le aussi.
import-garbled = Le fichier n’est pas entièrement dans l’encodage qu’annonce sa première ligne : certains noms contiennent �. Vous pouvez les renommer dans <a href="/feeds">Flux</a>.
import-left-out =
    { $count ->
        [one] { $count } ligne ignorée
       *[other] { $count } lignes ignorées
    }
import-where = Où
import-why = Pourquoi
import-first = Ce sont les { $count } premières.
export = Exporter
export-lead = Tous vos flux et dossiers, en OPML. Si l’adresse d’un flux contient un mot de passe, le fichier le contient aussi.
export-download = Télécharger l’OPML

## Progress

progress-title = Récupération de vos flux
progress-lead = Chaque site est interrogé à son tour, ce qui peut prendre du temps. Cela continue si vous quittez cette page.
progress-done = Vos flux sont là
progress-done-lead = Tous ont été récupérés une première fois.
progress-tally = Flux récupérés : { $fetched } sur { $count }
progress-troubled = { feed-count } en difficulté
progress-again = Actualiser
