# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
familiar: tú tu tus te ti contigo tuyo tuya tuyos tuyas vosotros vosotras os vuestro vuestra vuestros vuestras
polite: usted ustedes ud uds
polite_if_addressed: su sus le les suyo suya suyos suyas
polite_for: {tu: su, tus: sus, ti: usted}
pronouns: él ella ellos ellas
stemmer: spanish
function_words: >-
  los las una unos unas del este esta esto estos estas ese esa eso esos esas mis tus sus nuestro nuestra
  él tú mí sí ella ellos ellas nos les usted ustedes que qué quien cual como cómo cuando donde pero
  porque aunque más muy también aquí ahora todo toda todos todas otro otra soy eres somos son era fue ser
  estar está están estoy hay han has hemos había tiene puede por para con sin sobre entre hasta desde
muda_familiar: tú tu tus ti contigo tuyo te tuya
muda_polite: usted vosotros vuestro vuestra vuestras os
muda_pronouns:
  it: él ella
  they: ellos ellas
  them: ellos ellas
  this: ésta éste esto
  that: esa ese
  these: estos estas
  those: aquellos aquellas ésos ésas
muda_tenses: Pqp Imp Fut
tagger: es_core_news_sm
