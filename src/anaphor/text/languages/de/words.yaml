# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
# Lower-case "ihr" is also "her" and "their", so its commonest verbs stand for it.
familiar: >-
  du dich dir dein deine deinem deinen deiner deines deins euch euer eure eurem euren eurer eures
  seid habt könnt wollt müsst sollt dürft wisst werdet möchtet
polite: Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres
polite_for: {dir: Ihnen, dein: Ihr, deine: Ihre, deinem: Ihrem, deinen: Ihren, deiner: Ihrer}
pronouns: er sie es
stemmer: german
function_words: >-
  der die das dem den des ein eine einem einen einer eines kein keine keinen und oder aber denn sondern
  dass weil wenn als wie was wer wann warum nicht nur auch noch schon sehr mehr hier dort dann jetzt nun
  ich mich mir wir uns sie ihn ihm ihr ihre ihren ihrem ihrer ihres ihnen dich dir euch sich man mein
  meine meinen meinem meiner dein deine sein seine seinen seinem seiner unser unsere dies diese dieser
  diesen diesem dieses alle alles bin bist ist sind war waren wird werden wurde wurden habe hast hat
  haben hatte hatten kann kannst können konnte muss müssen soll sollte will würde auf aus bei bis durch
  für gegen mit nach ohne seit über unter vom von vor zum zur zwischen ins beim bitte nein doch mal
translations: # The dative is left out, as "ihr" is also a possessive.
  {it: er ihn sie es, they: sie, them: sie, he: er, him: ihn, she: sie, her: sie, you: Sie, there: es}
impersonal: es
impersonal_after: gibt gab gäbe geht ging gilt handelt scheint heißt ist war wäre sei
impersonal_before:
  - ' (gibt|gab|gäbe|geht|ging|gilt|handelt|scheint|heißt|sich um|werden|wurden|sind|waren)\b'
  - ' (ist|war|sind|waren|wäre)( [a-zäöüß]+)? (ein|kein|der|die|das)'
  - '( \w+){1,6} ?, (dass|daß|ob|w\w+|([^,.]* )?zu)\b'
capitalised_nouns: true
plural_determiners: >-
  die der den keine keiner keinen meine meiner meinen deine deiner deinen seine seiner seinen ihre
  ihrer ihren unsere unserer unseren diese dieser diesen
genders:
  masculine:
    singular: er ihn
    plural: sie sie
    determiners: >-
      der den dem des im am vom zum beim ein einen einem eines kein keinen keinem keines mein meinen
      meinem meines dein deinen deinem deines sein seinen seinem seines ihr ihren ihrem ihres unser
      unseren unserem unseres dieser diesen diesem dieses jeder jeden jedem jedes
    endings: >-
      er el ling ismus ist or ant ig ich us eur är ag ang and uss ug uf ruch satz schluss fall griff
      halt trieb weis stoff punkt raum baum traum plan bericht markt wert ort preis kreis platz berg
      weg krieg kampf kopf tisch fisch ball film text brief ring stein wein schein rat staat apparat
      hof dienst grund hund mond stern wind wald zweck blick druck schritt schnitt prozess versuch
      wunsch name gedanke wille glaube käse wagen laden garten boden schaden rahmen magen ofen
      kuchen knochen hafen kasten motor roman test arm zahn
  feminine:
    singular: sie sie
    plural: sie sie
    determiners: >-
      die der zur eine einer keine keiner meine meiner deine deiner seine seiner ihre ihrer unsere
      unserer diese dieser jede jeder
    endings: >-
      e ung heit keit schaft ion tät ik ur enz anz ei in ie itis sicht schrift kunft fahrt sucht
      zeit arbeit welt stadt hand wand bank kraft macht nacht luft kunst angst art tat zahl wahl
      form norm tür uhr bahn antwort geburt gefahr gewalt haut frau mutter tochter schwester mauer
      steuer nummer feder kammer regel insel kugel formel tafel schachtel nadel bibel firma kamera
      person maus milch schuld pflicht nachricht
  neuter:
    singular: es es
    plural: sie sie
    determiners: >-
      das dem des im am vom zum beim ins ans aufs ein einem eines kein keinem keines mein meinem
      meines dein deinem deines sein seinem seines ihr ihrem ihres unser unserem unseres dieses
      diesem jedes jedem
    endings: >-
      chen lein um ment ma o nis en ing ett il ell al em gramm haus land buch jahr kind bild spiel
      ziel werk zeug recht gesetz geld feld licht gesicht gericht gewicht wort blatt rad bad boot
      brot schiff tier papier bier meer herz hirn blut öl gas glas netz stück dorf volk amt heim
      loch lied kleid bein pferd ei eis holz projekt produkt objekt konzept gerät gebiet paket
      geschäft gefühl gespräch unternehmen wasser zimmer fenster messer feuer wetter muster opfer
      theater zeitalter mittel kapitel segel hotel kabel rätsel auge ende erbe interesse gebäude
      gemälde gewebe regime telefon handy baby team büro virus prinzip
muda_familiar: du
muda_polite: sie
muda_pronouns: {it: er sie es}
