# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
# Lower-case "ihr" is also "her" and "their", so its commonest verbs stand for it.
familiar: >-
  du dich dir dein deine deinem deinen deiner deines deins euch euer eure eurem euren eurer eures
  seid habt könnt wollt müsst sollt dürft wisst werdet möchtet
polite: Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres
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
muda_familiar: du
muda_polite: sie
muda_pronouns: {it: er sie es}
