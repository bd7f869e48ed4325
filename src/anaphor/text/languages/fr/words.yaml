# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
familiar: tu te t toi ton ta tes tien tiens tienne tiennes
polite: vous votre vos vôtre vôtres
exceptions: rendez-vous -t-
polite_for: {tes: vos}
pronouns: il elle ils elles
stemmer: french
function_words: >-
  les une des aux ces cet cette mon mes ton tes son ses notre nos votre vos leur leurs moi toi lui elle
  elles ils eux nous vous qui que quoi dont où celui celle ceux celles cela ceci ça mais donc car comme
  quand pas plus très bien aussi encore déjà ici alors tout tous toute toutes même suis est sommes êtes
  sont était étaient été être avoir avons avez ont avait sera serait peut doit fait dans pour par sur
  sous avec sans chez entre vers avant après depuis oui non
translations: # Object pronouns are left out, as they are spelt like articles.
  it: il elle
  they: ils elles
  them: elles
  he: il
  she: elle
  her: elle
  there: il
impersonal: il
impersonal_before:
  - ' (ne |n\W|me |m\W|nous |leur |en )*(y|fau[td]|fall|s\Wagi|convien|sembl|parai|paraî|reste|revien|suffi|import|exist|appartien|incomb|vau[td])'
  - ' (ne |n\W|me |m\W|nous )*(est|était|sera|serait|soit)\b,?( [\w-]+,?){1,4} (de |d\W|que |qu\W|pour |si )'
agreeing: # Adjectives and participles follow these verbs.
  - '( [\w’'']+){0,3}[ ’''](est|sont|ét(é|ai)\w*|être|ser(a|o)\w*|soi(t|ent)|fu(t|rent)|(sembl|rest|demeur|dev[ei]e?n|para[iî])\w*)\b(?! (à|aux?|en|dans|sur|sous|chez|de|du|des|les?|la|une?)\b)'
before_nouns: >- # besides the determiners
  ' ’ de en son notre votre leur chaque quel quelle plusieurs quelques certains certaines deux trois
  autre autres même mêmes tel telle premier première dernier dernière nouveau nouvel nouvelle nouveaux
  nouvelles grand grande grands grandes petit petite petits petites bon bonne bons bonnes mauvais
  mauvaise jeune jeunes vieux vieil vieille beau bel belle seul seule nombreux nombreuses propre vrai
plural_endings: sx
plural_determiners: les des aux ces mes tes ses nos vos leurs
genders:
  masculine:
    singular: il
    plural: ils
    determiners: >-
      le un du au ce cet aucun tout
    endings: >-
      ment age isme eur eau ier er et at al el ail eil if in ain oir on ort ord ent ant an o i u é t d c
      l m g ème ège ice phone scope gramme ire aire oire cle ble ste groupe texte monde nombre livre
      ordre cadre centre principe modèle rôle contrôle risque acte pacte compte code domaine organe
      espace exemple équilibre comité traité côté été arbre titre chiffre verre rêve pays prix temps
      corps cas accès processus
  feminine:
    singular: elle
    plural: elles
    determiners: >-
      la une cette ma ta sa aucune toute
    endings: >-
      e ion té tié ée ie ure ence ance ette elle ise ade aison çon valeur erreur couleur peur
      douleur chaleur fleur ive ique ine ude loi foi fois voix paix mort part nuit main fin mer cour
      forêt dent clé image page plage cage affaire histoire mémoire victoire justice police table
      liste piste cible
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
