# Model-written. ../language.py explains the notation.
# European Portuguese.

classes:
  m: {gender: m, a: "um {.word}", the: "o {.word}", subject: ele, object: o}
  f: {gender: f, a: "uma {.word}", the: "a {.word}", subject: ela, object: a}
  m_plural: {gender: m_plural, the: "os {.word}", subject: eles, object: os}
  f_plural: {gender: f_plural, the: "as {.word}", subject: elas, object: as}
  formal: {can: pode, have: tem, are: está}
  familiar: {can: podes, have: tens, are: estás}
  quality: {is: é, are: são}
  state: {is: está, are: estão}

words:
  thing:
    armchair: {class: f, word: poltrona}
    bag: {class: m, word: saco}
    bed: {class: f, word: cama}
    bicycle: {class: f, word: bicicleta}
    blanket: {class: m, word: cobertor}
    book: {class: m, word: livro}
    bottle: {class: f, word: garrafa}
    bucket: {class: m, word: balde}
    cup: {class: f, word: chávena}
    dress: {class: m, word: vestido}
    drum: {class: m, word: tambor}
    hat: {class: m, word: chapéu}
    knife: {class: f, word: faca}
    lamp: {class: m, word: candeeiro}
    lantern: {class: f, word: lanterna}
    mirror: {class: m, word: espelho}
    necklace: {class: m, word: colar}
    phone: {class: m, word: telefone}
    ring: {class: m, word: anel}
    spoon: {class: f, word: colher}
    suitcase: {class: f, word: mala}
    table: {class: f, word: mesa}
    towel: {class: f, word: toalha}
    tray: {class: f, word: bandeja}
  things:
    boxes: {class: f_plural, word: caixas}
    chairs: {class: f_plural, word: cadeiras}
    forks: {class: m_plural, word: garfos}
    gloves: {class: f_plural, word: luvas}
    plates: {class: m_plural, word: pratos}
    shoes: {class: m_plural, word: sapatos}
  person:
    anna: {class: f, word: Anna}
    laura: {class: f, word: Laura}
    maria: {class: f, word: Maria}
    david: {class: m, word: David}
    paul: {class: m, word: Paul}
    peter: {class: m, word: Peter}
    actress: {class: f, word: atriz}
    waitress: {class: f, word: empregada}
    woman: {class: f, word: mulher}
    boy: {class: m, word: rapaz}
    man: {class: m, word: homem}
    waiter: {class: m, word: empregado}
  you:
    mr: {class: formal, word: senhor Smith}
    mrs: {class: formal, word: senhora Smith}
    mum: {class: familiar, word: mãe}
    dad: {class: familiar, word: pai}
  place:
    cellar: na cave
    garage: na garagem
    garden: no jardim
    hotel: no hotel
    kitchen: na cozinha
    office: no escritório
  adjective:
    beautiful: {class: quality, m: bonito, f: bonita, m_plural: bonitos, f_plural: bonitas}
    dirty: {class: state, m: sujo, f: suja, m_plural: sujos, f_plural: sujas}
    expensive: {class: quality, m: caro, f: cara, m_plural: caros, f_plural: caras}
    heavy: {class: quality, m: pesado, f: pesada, m_plural: pesados, f_plural: pesadas}
    old: {class: quality, m: velho, f: velha, m_plural: velhos, f_plural: velhas}
    small: {class: quality, m: pequeno, f: pequena, m_plural: pequenos, f_plural: pequenas}
    strange: {class: quality, m: estranho, f: estranha, m_plural: estranhos, f_plural: estranhas}
    useful: {class: quality, m: útil, f: útil, m_plural: úteis, f_plural: úteis}
  verb:
    bring: {word: trazer, stem: trazê, past: trouxe}
    buy: {word: comprar, stem: comprá, past: comprou}
    check: {word: verificar, stem: verificá, past: verificou}
    clean: {word: limpar, stem: limpá, past: limpou}
    hide: {word: esconder, stem: escondê, past: escondeu}
    sell: {word: vender, stem: vendê, past: vendeu}
    use: {word: usar, stem: usá, past: usou}

patterns:
  i_have_thing: "Tenho {thing.a} {place.word}."
  there_is_thing: "Há {thing.a} {place.word}."
  person_did_thing: "{person.the} {verb.past} {thing.a} ontem."
  person_has_thing: "{person.the} tem {thing.a}."
  thing_is: "{thing.the} {adjective.is} muito {adjective.{thing.gender}}."
  thing_at: "{thing.the} está {place.word}."
  where_is_thing: "Onde está {thing.the} agora?"
  i_want_thing: "Quero {verb.word} {thing.the}."
  he_did_thing: "{person.subject} {verb.past} {thing.the} hoje."
  can_you_thing: "{you.can} {verb.word} {thing.the}?"
  i_need_thing: "{you.word}, preciso d{thing.the}."
  it_is: "{adjective.is} muito {adjective.{thing.gender}}."
  is_it: "{adjective.is} mesmo assim tão {adjective.{thing.gender}}?"
  i_think_it: "Acho que {adjective.is} {adjective.{thing.gender}}."
  it_at: "Agora está {place.word}."
  person_says_it: "{person.the} diz que {adjective.is} {adjective.{thing.gender}}."
  i_want_it: "Quero {verb.stem}-l{thing.object}."
  who_wants_it: "Quem quer {verb.stem}-l{thing.object}?"
  person_did_it: "{person.the} {verb.past}-{thing.object} ontem."
  he_wants_it: "{person.subject} quer {verb.stem}-l{thing.object} amanhã."
  can_you_it: "{you.can} {verb.stem}-l{thing.object}, por favor?"
  we_must_it: "Temos de {verb.stem}-l{thing.object} hoje."
  person_waits: "{person.the} está à espera {place.word}."
  person_is_tired: "{person.the} está muito cansad{person.object} hoje."
  he_works: "{person.subject} trabalha muitas vezes {place.word}."
  i_know_him: "Conheço-{person.object} muito bem."
  things_are: "{things.the} {adjective.are} muito {adjective.{things.gender}}."
  person_did_things: "{person.the} {verb.past} {things.the}."
  they_at: "Agora estão {place.word}."
  i_must_them: "Tenho de {verb.stem}-l{things.object} hoje."
  greeting: "Que linda manhã, {you.word}!"
  do_you_have_time: "{you.have} tempo hoje?"
  are_you_at: "Ainda {you.are} {place.word}?"
  let_us_meet: "Vamos encontrar-nos {place.word}."
  person_and_i: "{person.the} e eu estamos {place.word}."
  we_have_no_time: "Não temos muito tempo."
  here_it_is: "E aqui está {thing.subject} finalmente:"
  thing_from_market: "{thing.a} do mercado."
  i_see_it: "Agora consigo vê-l{thing.object}:"
  here_he_comes: "E aí vem {person.subject} finalmente:"
  person_is_back: "{person.the} voltou da cidade."
  here_they_are: "E aqui estão {things.subject} finalmente:"
  things_from_shop: "{things.word} da loja."
