## Import and export

import-title = Import et export
import = Importer
import-lead = Choisissez un fichier OPML, la liste d’abonnements de YouTube, notre propre archive ou un export de FreshRSS, Miniflux, Inoreader, Feedly, Feedbin, Tiny Tiny RSS, NewsBlur ou Nextcloud News. Les favoris, l’état de lecture et les étiquettes suivent, et ce que vous avez déjà reste tel quel. Vous pouvez choisir plusieurs fichiers.
import-file = Fichiers à importer
import-too-many = Cela fait beaucoup d’imports d’un coup.
import-added =
    { $count ->
        [one] { $count } flux ajouté.
       *[other] { $count } flux ajoutés.
    }
import-added-some = { import-added } Vous en aviez déjà { $already }.
import-cut-short = Le fichier est tronqué : des flux peuvent manquer. Exportez-le de nouveau, puis importez-le aussi.
import-garbled = Le fichier n’est pas entièrement dans l’encodage qu’annonce sa première ligne : certains noms contiennent �. Vous pouvez les renommer dans <a href="/feeds">Flux</a>.
import-left-out = Éléments ignorés : { $count }
import-where = Où
import-why = Pourquoi
import-first = Ce sont les { $count } premières.
export = Exporter
export-lead = Le zip contient tout votre compte : flux, articles, marques, étiquettes et règles. Il est au format de FreshRSS. L’OPML ne contient que les flux et les dossiers. Si l’adresse d’un flux contient un mot de passe, les deux fichiers le contiennent aussi.
export-download = Télécharger l’OPML
import-latest = Voir votre dernier import
import-mark-read = Marquer comme lu ce qui précède cet import, sauf si l’export le donne comme non lu
import-under-way = Un autre de vos imports est en cours. Réessayez quand il sera terminé.
import-miniflux = Depuis un Miniflux en service
import-miniflux-lead = Miniflux n’exporte pas ses favoris dans un fichier : ils sont lus par son API. Créez-y une clé dans Réglages, Clés d’API. Elle n’est envoyée qu’à cette adresse, et n’est pas conservée.
import-miniflux-key = Clé d’API
import-paused = En pause comme avant : { $count }.
import-entries = Import de { entry-count } (favoris : { $starred }, non lus : { $unread }, étiquetés : { $labelled }).
import-entries-already = Un import précédent avait déjà apporté { entry-count }.
import-rules = Règles : { $rules }. Recherches enregistrées : { $searches }.
import-starts-unread = Tout ce que listent les nouveaux flux est d’abord non lu. Pour repartir de zéro, <a href="/import">importez de nouveau les mêmes fichiers</a> en marquant comme lu ce qui précède.
import-waiting = Sans favori ni étiquette, un article n’apparaît qu’une fois abonné à son flux. C’est le cas de { entry-count } : importez aussi votre OPML.
import-full-text = Les articles complets étaient activés pour { feed-count }. Ils sont désactivés sur ce serveur tant que son propriétaire ne les active pas.
import-lacking = SereneReader n’a pas d’équivalent pour ceci, qui a donc été ignoré :
export-all = Tout télécharger

## Progress

progress-title = Récupération de vos flux
progress-lead = Chaque site est interrogé à son tour, ce qui peut prendre du temps. Cela continue si vous quittez cette page.
progress-done = Vos flux sont là
progress-done-lead = Tous ont été récupérés une première fois.
progress-tally = Flux récupérés : { $fetched } sur { $count }
progress-troubled = { feed-count } en difficulté
progress-again = Actualiser
progress-reading = Lecture de Miniflux
progress-storing = Import en cours
progress-failed = L’import s’est arrêté
progress-work-lead = Cela continue si vous quittez cette page.
progress-work-tally = { $done } sur { $count }
progress-hold = <bdi>{ $host }</bdi>, avec { feed-count } en attente, sera interrogé { $when } : { $reason }.
