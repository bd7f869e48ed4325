# Model-written. ../language.py explains the notation.
# Neuter nouns agree as masculine in the singular and as feminine in the plural, and are listed so.

classes:
  m: {gender: m, a: "un {.word}", subject: el, object: îl, before: l-, after: "", behold: iată-l, ending: ""}
  f: {gender: f, a: "o {.word}", subject: ea, object: o, before: "", after: -o, behold: iat-o, ending: ă}
  m_plural: {gender: m_plural, object: îi, behold: iată-i}
  f_plural: {gender: f_plural, object: le, behold: iată-le}
  formal: {can: puteți, have: aveți, are: sunteți, please: vă rog}
  familiar: {can: poți, have: ai, are: ești, please: te rog}

words:
  thing:
    armchair: {class: m, word: fotoliu, the: fotoliul}
    bag: {class: f, word: geantă, the: geanta}
    bed: {class: m, word: pat, the: patul}
    bicycle: {class: f, word: bicicletă, the: bicicleta}
    blanket: {class: f, word: pătură, the: pătura}
    book: {class: f, word: carte, the: cartea}
    bottle: {class: f, word: sticlă, the: sticla}
    bucket: {class: f, word: găleată, the: găleata}
    cup: {class: f, word: ceașcă, the: ceașca}
    dress: {class: f, word: rochie, the: rochia}
    drum: {class: f, word: tobă, the: toba}
    hat: {class: f, word: pălărie, the: pălăria}
    knife: {class: m, word: cuțit, the: cuțitul}
    lamp: {class: f, word: lampă, the: lampa}
    lantern: {class: m, word: felinar, the: felinarul}
    mirror: {class: f, word: oglindă, the: oglinda}
    necklace: {class: m, word: colier, the: colierul}
    phone: {class: m, word: telefon, the: telefonul}
    ring: {class: m, word: inel, the: inelul}
    spoon: {class: f, word: lingură, the: lingura}
    suitcase: {class: m, word: geamantan, the: geamantanul}
    table: {class: f, word: masă, the: masa}
    towel: {class: m, word: prosop, the: prosopul}
    tray: {class: f, word: tavă, the: tava}
  things:
    boxes: {class: f_plural, word: cutii, the: cutiile}
    chairs: {class: f_plural, word: scaune, the: scaunele}
    forks: {class: f_plural, word: furculițe, the: furculițele}
    gloves: {class: f_plural, word: mănuși, the: mănușile}
    plates: {class: f_plural, word: farfurii, the: farfuriile}
    shoes: {class: m_plural, word: pantofi, the: pantofii}
  person:
    anna: {class: f, the: Anna}
    laura: {class: f, the: Laura}
    maria: {class: f, the: Maria}
    david: {class: m, the: David}
    paul: {class: m, the: Paul}
    peter: {class: m, the: Peter}
    actress: {class: f, the: actrița}
    waitress: {class: f, the: chelnerița}
    woman: {class: f, the: femeia}
    boy: {class: m, the: băiatul}
    man: {class: m, the: bărbatul}
    waiter: {class: m, the: chelnerul}
  you:
    mr: {class: formal, word: domnule Smith}
    mrs: {class: formal, word: doamnă Smith}
    mum: {class: familiar, word: mamă}
    dad: {class: familiar, word: tată}
  place:
    cellar: în pivniță
    garage: în garaj
    garden: în grădină
    hotel: la hotel
    kitchen: în bucătărie
    office: la birou
  adjective:
    beautiful: {m: frumos, f: frumoasă, m_plural: frumoși, f_plural: frumoase}
    dirty: {m: murdar, f: murdară, m_plural: murdari, f_plural: murdare}
    expensive: {m: scump, f: scumpă, m_plural: scumpi, f_plural: scumpe}
    heavy: {m: greu, f: grea, m_plural: grei, f_plural: grele}
    old: {m: vechi, f: veche, m_plural: vechi, f_plural: vechi}
    small: {m: mic, f: mică, m_plural: mici, f_plural: mici}
    strange: {m: ciudat, f: ciudată, m_plural: ciudați, f_plural: ciudate}
    useful: {m: util, f: utilă, m_plural: utili, f_plural: utile}
  verb:
    bring: {word: aduce, i: aduc, he: aducă, we: aducem, past: adus}
    buy: {word: cumpăra, i: cumpăr, he: cumpere, we: cumpărăm, past: cumpărat}
    check: {word: verifica, i: verific, he: verifice, we: verificăm, past: verificat}
    clean: {word: curăța, i: curăț, he: curețe, we: curățăm, past: curățat}
    hide: {word: ascunde, i: ascund, he: ascundă, we: ascundem, past: ascuns}
    sell: {word: vinde, i: vând, he: vândă, we: vindem, past: vândut}
    use: {word: folosi, i: folosesc, he: folosească, we: folosim, past: folosit}

patterns:
  i_have_thing: "Am {thing.a} {place.word}."
  there_is_thing: "{place.word} este {thing.a}."
  person_did_thing: "{person.the} a {verb.past} {thing.a} ieri."
  person_has_thing: "{person.the} are {thing.a}."
  thing_is: "{thing.the} este foarte {adjective.{thing.gender}}."
  thing_at: "{thing.the} este {place.word}."
  where_is_thing: "Unde este {thing.the} acum?"
  i_want_thing: "Vreau să {verb.i} {thing.the}."
  he_did_thing: "{person.subject} a {verb.past} {thing.the} azi."
  can_you_thing: "{you.can} {verb.word} {thing.the}?"
  i_need_thing: "{you.word}, îmi trebuie {thing.the}."
  it_is: "Este foarte {adjective.{thing.gender}}."
  is_it: "Chiar este atât de {adjective.{thing.gender}}?"
  i_think_it: "Cred că este {adjective.{thing.gender}}."
  it_at: "Acum este {place.word}."
  person_says_it: "{person.the} spune că este {adjective.{thing.gender}}."
  i_want_it: "Vreau să {thing.object} {verb.i}."
  who_wants_it: "Cine vrea să {thing.object} {verb.he}?"
  person_did_it: "{person.the} {thing.before}a {verb.past}{thing.after} ieri."
  he_wants_it: "{person.subject} vrea să {thing.object} {verb.he} mâine."
  can_you_it: "{thing.object} {you.can} {verb.word}, {you.please}?"
  we_must_it: "Trebuie să {thing.object} {verb.we} azi."
  person_waits: "{person.the} așteaptă {place.word}."
  person_is_tired: "{person.the} este foarte obosit{person.ending} azi."
  he_works: "{person.subject} lucrează des {place.word}."
  i_know_him: "{person.object} cunosc foarte bine."
  things_are: "{things.the} sunt foarte {adjective.{things.gender}}."
  person_did_things: "{person.the} a {verb.past} {things.the}."
  they_at: "Acum sunt {place.word}."
  i_must_them: "Trebuie să {things.object} {verb.i} azi."
  greeting: "Ce dimineață minunată, {you.word}!"
  do_you_have_time: "{you.have} timp azi?"
  are_you_at: "Mai {you.are} {place.word}?"
  let_us_meet: "Să ne întâlnim {place.word}."
  person_and_i: "{person.the} și cu mine suntem {place.word}."
  we_have_no_time: "Nu avem mult timp."
  here_it_is: "Și {thing.behold} în sfârșit:"
  thing_from_market: "{thing.a} de la piață."
  i_see_it: "Acum {thing.object} pot vedea:"
  here_he_comes: "Și {person.behold} venind în sfârșit:"
  person_is_back: "{person.the} s-a întors din oraș."
  here_they_are: "Și {things.behold} în sfârșit:"
  things_from_shop: "{things.word} de la magazin."
