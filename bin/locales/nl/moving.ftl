## A feed's own settings

feed-options = Opties
feed-option-paused = Pauzeren: geen nieuwe berichten, de huidige blijven
feed-option-keep-out = Buiten Ongelezen houden: toon de berichten alleen bij de feed en zijn map
feed-changes-too-many = Dat zijn veel wijzigingen tegelijk.
feed-address = Adres
feed-address-title = Adres of wachtwoord wijzigen
feed-address-lead = Het nieuwe adres wordt eerst gecontroleerd. Je houdt je berichten, leesstatus en sterren, en voor anderen verandert er niets.
feed-address-check = Controleren en opslaan
feed-username = Naam bij de site
feed-password = Wachtwoord bij de site
feed-password-hint = De meeste feeds hebben geen van beide nodig. Een leeg wachtwoord blijft zoals het was, tenzij de feed naar een andere site verhuist. Een lege naam wist beide.
