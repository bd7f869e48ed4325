# Model-written. ../language.py explains the notation.

classes:
  m: {gender: m, a: "un {.word}", the: "le {.word}", subject: il, object: "le ", elided: "l'", e: ""}
  f: {gender: f, a: "une {.word}", the: "la {.word}", subject: elle, object: "la ", elided: "l'", e: e}
  m_plural: {gender: m_plural, subject: ils}
  f_plural: {gender: f_plural, subject: elles}
  formal: {can: pouvez-vous, have: avez-vous, are: êtes-vous, please: s'il vous plaît}
  familiar: {can: peux-tu, have: as-tu, are: es-tu, please: s'il te plaît}
  consonant: {clitic: object}
  vowel: {clitic: elided}

words:
  thing:
    armchair: {class: m, word: fauteuil}
    bag: {class: m, word: sac}
    bed: {class: m, word: lit}
    bicycle: {class: f, word: bicyclette}
    blanket: {class: f, word: couverture}
    book: {class: m, word: livre}
    bottle: {class: f, word: bouteille}
    bucket: {class: m, word: seau}
    cup: {class: f, word: tasse}
    dress: {class: f, word: robe}
    drum: {class: m, word: tambour}
    hat: {class: m, word: chapeau}
    knife: {class: m, word: couteau}
    lamp: {class: f, word: lampe}
    lantern: {class: f, word: lanterne}
    mirror: {class: m, word: miroir}
    necklace: {class: m, word: collier}
    phone: {class: m, word: téléphone}
    ring: {class: f, word: bague}
    spoon: {class: f, word: cuillère}
    suitcase: {class: f, word: valise}
    table: {class: f, word: table}
    towel: {class: f, word: serviette}
    tray: {class: m, word: plateau}
  things:
    boxes: {class: f_plural, word: boîtes}
    chairs: {class: f_plural, word: chaises}
    forks: {class: f_plural, word: fourchettes}
    gloves: {class: m_plural, word: gants}
    plates: {class: f_plural, word: assiettes}
    shoes: {class: f_plural, word: chaussures}
  person:
    anna: {class: f, the: Anna}
    laura: {class: f, the: Laura}
    maria: {class: f, the: Maria}
    david: {class: m, the: David}
    paul: {class: m, the: Paul}
    peter: {class: m, the: Peter}
    actress: {class: f, the: l'actrice}
    waitress: {class: f, word: serveuse}
    woman: {class: f, word: femme}
    boy: {class: m, word: garçon}
    man: {class: m, the: l'homme}
    waiter: {class: m, word: serveur}
  you:
    mr: {class: formal, word: monsieur Smith}
    mrs: {class: formal, word: madame Smith}
    mum: {class: familiar, word: maman}
    dad: {class: familiar, word: papa}
  place:
    cellar: dans la cave
    garage: dans le garage
    garden: dans le jardin
    hotel: à l'hôtel
    kitchen: dans la cuisine
    office: au bureau
  adjective:
    beautiful: {m: beau, f: belle, m_plural: beaux, f_plural: belles}
    dirty: {m: sale, f: sale, m_plural: sales, f_plural: sales}
    expensive: {m: cher, f: chère, m_plural: chers, f_plural: chères}
    heavy: {m: lourd, f: lourde, m_plural: lourds, f_plural: lourdes}
    old: {m: vieux, f: vieille, m_plural: vieux, f_plural: vieilles}
    small: {m: petit, f: petite, m_plural: petits, f_plural: petites}
    strange: {m: étrange, f: étrange, m_plural: étranges, f_plural: étranges}
    useful: {m: utile, f: utile, m_plural: utiles, f_plural: utiles}
  verb:
    bring: {class: vowel, word: apporter, past: apporté}
    buy: {class: vowel, word: acheter, past: acheté}
    check: {class: consonant, word: vérifier, past: vérifié}
    clean: {class: consonant, word: nettoyer, past: nettoyé}
    hide: {class: consonant, word: cacher, past: caché}
    sell: {class: consonant, word: vendre, past: vendu}
    use: {class: vowel, word: utiliser, past: utilisé}

patterns:
  i_have_thing: "J'ai {thing.a} {place.word}."
  there_is_thing: "Il y a {thing.a} {place.word}."
  person_did_thing: "{person.the} a {verb.past} {thing.a} hier."
  person_has_thing: "{person.the} a {thing.a}."
  thing_is: "{thing.the} est très {adjective.{thing.gender}}."
  thing_at: "{thing.the} est {place.word}."
  where_is_thing: "Où est {thing.the} maintenant ?"
  i_want_thing: "Je veux {verb.word} {thing.the}."
  he_did_thing: "{person.subject} a {verb.past} {thing.the} aujourd'hui."
  can_you_thing: "{you.can} {verb.word} {thing.the} ?"
  i_need_thing: "{you.word}, il me faut {thing.the}."
  it_is: "{thing.subject} est très {adjective.{thing.gender}}."
  is_it: "Est-{thing.subject} vraiment si {adjective.{thing.gender}} ?"
  i_think_it: "Je pense qu'{thing.subject} est {adjective.{thing.gender}}."
  it_at: "Maintenant, {thing.subject} est {place.word}."
  person_says_it: "{person.the} dit qu'{thing.subject} est {adjective.{thing.gender}}."
  i_want_it: "Je veux {thing.{verb.clitic}}{verb.word}."
  who_wants_it: "Qui veut {thing.{verb.clitic}}{verb.word} ?"
  person_did_it: "{person.the} l'a {verb.past}{thing.e} hier."
  he_wants_it: "{person.subject} veut {thing.{verb.clitic}}{verb.word} demain."
  can_you_it: "{you.can} {thing.{verb.clitic}}{verb.word}, {you.please} ?"
  we_must_it: "Nous devons {thing.{verb.clitic}}{verb.word} aujourd'hui."
  person_waits: "{person.the} attend {place.word}."
  person_is_tired: "{person.the} est très fatigué{person.e} aujourd'hui."
  he_works: "{person.subject} travaille souvent {place.word}."
  i_know_him: "Je {person.object}connais très bien."
  things_are: "Les {things.word} sont très {adjective.{things.gender}}."
  person_did_things: "{person.the} a {verb.past} les {things.word}."
  they_at: "Maintenant, {things.subject} sont {place.word}."
  i_must_them: "Je dois les {verb.word} aujourd'hui."
  greeting: "Quelle belle matinée, {you.word} !"
  do_you_have_time: "{you.have} le temps aujourd'hui ?"
  are_you_at: "{you.are} encore {place.word} ?"
  let_us_meet: "Retrouvons-nous {place.word}."
  person_and_i: "{person.the} et moi sommes {place.word}."
  we_have_no_time: "Nous n'avons pas beaucoup de temps."
  here_it_is: "Et {thing.object}voici enfin :"
  thing_from_market: "{thing.a} du marché."
  i_see_it: "Maintenant, je {thing.object}vois :"
  here_he_comes: "Et {person.object}voici qui arrive enfin :"
  person_is_back: "{person.the} est de retour de la ville."
  here_they_are: "Et les voici enfin :"
  things_from_shop: "Des {things.word} du magasin."
