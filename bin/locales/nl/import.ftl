## Import and export

import-title = Importeren en exporteren
import = Importeren
import-lead = Kies een OPML-bestand, de abonnementenlijst van YouTube, ons eigen archief of een export van FreshRSS, Miniflux, Inoreader, Feedly, Feedbin, Tiny Tiny RSS, NewsBlur of Nextcloud News. Sterren, leesstatus en labels komen mee, en wat je al hebt blijft zoals het is. Je kunt meerdere bestanden kiezen.
import-file = Bestanden om te importeren
import-too-many = Dat zijn veel imports tegelijk.
import-added = { feed-count } toegevoegd.
import-added-some = { import-added } Je had er al { $already }.
import-cut-short = Het bestand houdt te vroeg op, dus er kunnen feeds ontbreken. Exporteer het opnieuw en importeer dat ook.
import-garbled = Het bestand heeft niet overal de codering die de eerste regel noemt, dus sommige namen bevatten �. Je kunt ze hernoemen onder <a href="/feeds">Feeds</a>.
import-left-out = Overgeslagen: { $count }
import-where = Waar
import-why = Waarom
import-first = Dat zijn de eerste { $count }.
export = Exporteren
export-lead = De zip bevat je hele account: feeds, berichten, markeringen, labels en regels. Hij heeft het formaat van FreshRSS. De OPML bevat alleen feeds en mappen. Staat er een wachtwoord in het adres van een feed, dan staat het ook in beide bestanden.
export-download = OPML downloaden
import-latest = Bekijk je laatste import
import-mark-read = Markeer wat ouder is dan deze overstap als gelezen, tenzij de export het ongelezen noemt
import-under-way = Er loopt al een import van je. Probeer het opnieuw als die klaar is.
import-miniflux = Uit een draaiende Miniflux
import-miniflux-lead = Miniflux schrijft zijn sterren niet naar een bestand, dus ze worden via de API gelezen. Maak daar een sleutel aan onder Instellingen, API-sleutels. Die gaat alleen naar dat adres en wordt niet bewaard.
import-miniflux-key = API-sleutel
import-paused = Gepauzeerd zoals voorheen: { $count }.
import-entries = { entry-count } meegenomen: { $starred } met ster, { $unread } ongelezen, { $labelled } met label.
import-entries-already = Een eerdere import had al { entry-count } meegenomen.
import-rules = Regels: { $rules }. Bewaarde zoekopdrachten: { $searches }.
import-starts-unread = Alles wat de nieuwe feeds tonen begint als ongelezen. Wil je schoon beginnen, <a href="/import">importeer dezelfde bestanden dan opnieuw</a> en markeer wat ouder is als gelezen.
import-waiting = Zonder ster of label verschijnt een bericht pas als je je op de feed abonneert. Dat geldt voor { entry-count }, dus importeer ook je OPML.
import-full-text = Volledige artikelen stonden aan voor { feed-count }. Op deze server staan ze uit tot de eigenaar ze aanzet.
import-lacking = SereneReader heeft hier niets voor, dus dit is weggelaten:
export-all = Alles downloaden

## Progress

progress-title = Je feeds worden opgehaald
progress-lead = Elke site komt op zijn beurt, dus dit kan even duren. Het gaat door als je deze pagina verlaat.
progress-done = Je feeds zijn er
progress-done-lead = Ze zijn allemaal een eerste keer opgehaald.
progress-tally = { $fetched } van { feed-count } opgehaald
progress-troubled = { feed-count } met problemen
progress-again = Opnieuw kijken
progress-reading = Miniflux wordt gelezen
progress-storing = Alles wordt binnengehaald
progress-failed = De import is gestopt
progress-work-lead = Het gaat door als je deze pagina verlaat.
progress-work-tally = { $done } van { $count }
progress-hold = <bdi>{ $host }</bdi>, met { feed-count } in de wacht, is { $when } weer aan de beurt: { $reason }.
