# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
familiar: tu te t toi ton ta tes tien tiens tienne tiennes
polite: vous votre vos vôtre vôtres
exceptions: rendez-vous -t-
pronouns: il elle ils elles
stemmer: french
function_words: >-
  les une des aux ces cet cette mon mes ton tes son ses notre nos votre vos leur leurs moi toi lui elle
  elles ils eux nous vous qui que quoi dont où celui celle ceux celles cela ceci ça mais donc car comme
  quand pas plus très bien aussi encore déjà ici alors tout tous toute toutes même suis est sommes êtes
  sont était étaient été être avoir avons avez ont avait sera serait peut doit fait dans pour par sur
  sous avec sans chez entre vers avant après depuis oui non
muda_familiar: tu ton ta tes toi te tien tiens tienne tiennes
muda_polite: vous votre vos
muda_pronouns:
  it: il elle lui
  they: ils elles
  them: ils elles
  you: tu vous on
  we: nous on
  this: celle ceci
  that: celle celui
  these: celles ceux
  those: celles ceux
muda_tenses: Pqp Imp Past
tagger: fr_core_news_sm
