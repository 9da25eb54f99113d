## Import and export

import-title = Importeren en exporteren
import = Importeren
import-lead = Andere lezers exporteren hun feeds als OPML-bestand. Mappen blijven behouden, en feeds die je al hebt blijven zoals ze zijn.
import-file = OPML-bestand
import-too-many = Dat zijn veel imports tegelijk.
import-added = { feed-count } toegevoegd.
import-added-some = { import-added } Je had er al { $already }.
import-cut-short = Het bestand houdt te vroeg op, dus er kunnen feeds ontbreken. Exporteer het opnieuw en importeer dat ook.
import-garbled = Het bestand heeft niet overal de codering die de eerste regel noemt, dus sommige namen bevatten �. Je kunt ze hernoemen onder <a href="/feeds">Feeds</a>.
import-left-out =
    { $count ->
        [one] { $count } regel overgeslagen
       *[other] { $count } regels overgeslagen
    }
import-where = Waar
import-why = Waarom
import-first = Dat zijn de eerste { $count }.
export = Exporteren
export-lead = Al je feeds en mappen, als OPML. Staat er een wachtwoord in het adres van een feed, dan staat het ook in het bestand.
export-download = OPML downloaden

## Progress

progress-title = Je feeds worden opgehaald
progress-lead = Elke site komt op zijn beurt, dus dit kan even duren. Het gaat door als je deze pagina verlaat.
progress-done = Je feeds zijn er
progress-done-lead = Ze zijn allemaal een eerste keer opgehaald.
progress-tally = { $fetched } van { feed-count } opgehaald
progress-troubled = { feed-count } met problemen
progress-again = Opnieuw kijken
