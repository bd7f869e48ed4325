# Model-written. ../language.py explains the notation.

classes:
  m: {gender: m, a: "un {.word}", the: "el {.word}", subject: él, object: lo, ending: o}
  f: {gender: f, a: "una {.word}", the: "la {.word}", subject: ella, object: la, ending: a}
  m_plural: {gender: m_plural, the: "los {.word}", object: los}
  f_plural: {gender: f_plural, the: "las {.word}", object: las}
  formal: {can: puede usted, have: tiene usted, are: está usted}
  familiar: {can: puedes, have: tienes, are: estás}
  quality: {is: es, are: son}
  state: {is: está, are: están}

words:
  thing:
    armchair: {class: m, word: sillón}
    bag: {class: f, word: bolsa}
    bed: {class: f, word: cama}
    bicycle: {class: f, word: bicicleta}
    blanket: {class: f, word: manta}
    book: {class: m, word: libro}
    bottle: {class: f, word: botella}
    bucket: {class: m, word: cubo}
    cup: {class: f, word: taza}
    dress: {class: m, word: vestido}
    drum: {class: m, word: tambor}
    hat: {class: m, word: sombrero}
    knife: {class: m, word: cuchillo}
    lamp: {class: f, word: lámpara}
    lantern: {class: m, word: farol}
    mirror: {class: m, word: espejo}
    necklace: {class: m, word: collar}
    phone: {class: m, word: teléfono}
    ring: {class: m, word: anillo}
    spoon: {class: f, word: cuchara}
    suitcase: {class: f, word: maleta}
    table: {class: f, word: mesa}
    towel: {class: f, word: toalla}
    tray: {class: f, word: bandeja}
  things:
    boxes: {class: f_plural, word: cajas}
    chairs: {class: f_plural, word: sillas}
    forks: {class: m_plural, word: tenedores}
    gloves: {class: m_plural, word: guantes}
    plates: {class: m_plural, word: platos}
    shoes: {class: m_plural, word: zapatos}
  person:
    anna: {class: f, the: Anna}
    laura: {class: f, the: Laura}
    maria: {class: f, the: Maria}
    david: {class: m, the: David}
    paul: {class: m, the: Paul}
    peter: {class: m, the: Peter}
    actress: {class: f, word: actriz}
    waitress: {class: f, word: camarera}
    woman: {class: f, word: mujer}
    boy: {class: m, word: chico}
    man: {class: m, word: hombre}
    waiter: {class: m, word: camarero}
  you:
    mr: {class: formal, word: señor Smith}
    mrs: {class: formal, word: señora Smith}
    mum: {class: familiar, word: mamá}
    dad: {class: familiar, word: papá}
  place:
    cellar: en el sótano
    garage: en el garaje
    garden: en el jardín
    hotel: en el hotel
    kitchen: en la cocina
    office: en la oficina
  adjective:
    beautiful: {class: quality, m: bonito, f: bonita, m_plural: bonitos, f_plural: bonitas}
    dirty: {class: state, m: sucio, f: sucia, m_plural: sucios, f_plural: sucias}
    expensive: {class: quality, m: caro, f: cara, m_plural: caros, f_plural: caras}
    heavy: {class: quality, m: pesado, f: pesada, m_plural: pesados, f_plural: pesadas}
    old: {class: quality, m: viejo, f: vieja, m_plural: viejos, f_plural: viejas}
    small: {class: quality, m: pequeño, f: pequeña, m_plural: pequeños, f_plural: pequeñas}
    strange: {class: quality, m: extraño, f: extraña, m_plural: extraños, f_plural: extrañas}
    useful: {class: quality, m: útil, f: útil, m_plural: útiles, f_plural: útiles}
  verb:
    bring: {word: traer, past: trajo}
    buy: {word: comprar, past: compró}
    check: {word: revisar, past: revisó}
    clean: {word: limpiar, past: limpió}
    hide: {word: esconder, past: escondió}
    sell: {word: vender, past: vendió}
    use: {word: usar, past: usó}

patterns:
  i_have_thing: "Tengo {thing.a} {place.word}."
  there_is_thing: "Hay {thing.a} {place.word}."
  person_did_thing: "{person.the} {verb.past} {thing.a} ayer."
  person_has_thing: "{person.the} tiene {thing.a}."
  thing_is: "{thing.the} {adjective.is} muy {adjective.{thing.gender}}."
  thing_at: "{thing.the} está {place.word}."
  where_is_thing: "¿Dónde está {thing.the} ahora?"
  i_want_thing: "Quiero {verb.word} {thing.the}."
  he_did_thing: "{person.subject} {verb.past} {thing.the} hoy."
  can_you_thing: "¿{you.can} {verb.word} {thing.the}?"
  i_need_thing: "{you.word}, necesito {thing.the}."
  it_is: "{adjective.is} muy {adjective.{thing.gender}}."
  is_it: "¿De verdad {adjective.is} tan {adjective.{thing.gender}}?"
  i_think_it: "Creo que {adjective.is} {adjective.{thing.gender}}."
  it_at: "Ahora está {place.word}."
  person_says_it: "{person.the} dice que {adjective.is} {adjective.{thing.gender}}."
  i_want_it: "Quiero {verb.word}{thing.object}."
  who_wants_it: "¿Quién quiere {verb.word}{thing.object}?"
  person_did_it: "{person.the} {thing.object} {verb.past} ayer."
  he_wants_it: "{person.subject} quiere {verb.word}{thing.object} mañana."
  can_you_it: "¿{you.can} {verb.word}{thing.object}, por favor?"
  we_must_it: "Tenemos que {verb.word}{thing.object} hoy."
  person_waits: "{person.the} está esperando {place.word}."
  person_is_tired: "{person.the} está muy cansad{person.ending} hoy."
  he_works: "{person.subject} trabaja a menudo {place.word}."
  i_know_him: "{person.object} conozco muy bien."
  things_are: "{things.the} {adjective.are} muy {adjective.{things.gender}}."
  person_did_things: "{person.the} {verb.past} {things.the}."
  they_at: "Ahora están {place.word}."
  i_must_them: "Tengo que {verb.word}{things.object} hoy."
  greeting: "¡Qué mañana tan bonita, {you.word}!"
  do_you_have_time: "¿{you.have} tiempo hoy?"
  are_you_at: "¿{you.are} todavía {place.word}?"
  let_us_meet: "Veámonos {place.word}."
  person_and_i: "{person.the} y yo estamos {place.word}."
  we_have_no_time: "No tenemos mucho tiempo."
  here_it_is: "Y aquí {thing.object} tenemos por fin:"
  thing_from_market: "{thing.a} del mercado."
  i_see_it: "Ahora puedo ver{thing.object}:"
  here_he_comes: "Y aquí viene por fin:"
  person_is_back: "{person.the} ha vuelto de la ciudad."
  here_they_are: "Y aquí {things.object} tenemos por fin:"
  things_from_shop: "{things.word} de la tienda."
