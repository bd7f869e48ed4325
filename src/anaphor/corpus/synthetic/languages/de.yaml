# Model-written. ../language.py explains the notation.

classes:
  m: {a: "ein {.word}", a_acc: "einen {.word}", the: "der {.word}", the_acc: "den {.word}", subject: er, object: ihn}
  f: {a: "eine {.word}", a_acc: "eine {.word}", the: "die {.word}", the_acc: "die {.word}", subject: sie, object: sie}
  n: {a: "ein {.word}", a_acc: "ein {.word}", the: "das {.word}", the_acc: "das {.word}", subject: es, object: es}
  formal: {can: können Sie, have: haben Sie, are: sind Sie}
  familiar: {can: kannst du, have: hast du, are: bist du}

words:
  thing:
    armchair: {class: m, word: Sessel}
    bag: {class: f, word: Tasche}
    bed: {class: n, word: Bett}
    bicycle: {class: n, word: Fahrrad}
    blanket: {class: f, word: Decke}
    book: {class: n, word: Buch}
    bottle: {class: f, word: Flasche}
    bucket: {class: m, word: Eimer}
    cup: {class: f, word: Tasse}
    dress: {class: n, word: Kleid}
    drum: {class: f, word: Trommel}
    hat: {class: m, word: Hut}
    knife: {class: n, word: Messer}
    lamp: {class: f, word: Lampe}
    lantern: {class: f, word: Laterne}
    mirror: {class: m, word: Spiegel}
    necklace: {class: f, word: Kette}
    phone: {class: n, word: Telefon}
    ring: {class: m, word: Ring}
    spoon: {class: m, word: Löffel}
    suitcase: {class: m, word: Koffer}
    table: {class: m, word: Tisch}
    towel: {class: n, word: Handtuch}
    tray: {class: n, word: Tablett}
  things:
    boxes: Kisten
    chairs: Stühle
    forks: Gabeln
    gloves: Handschuhe
    plates: Teller
    shoes: Schuhe
  person:
    anna: {class: f, the: Anna}
    laura: {class: f, the: Laura}
    maria: {class: f, the: Maria}
    david: {class: m, the: David}
    paul: {class: m, the: Paul}
    peter: {class: m, the: Peter}
    actress: {class: f, word: Schauspielerin}
    waitress: {class: f, word: Kellnerin}
    woman: {class: f, word: Frau}
    boy: {class: m, word: Junge}
    man: {class: m, word: Mann}
    waiter: {class: m, word: Kellner}
  you:
    mr: {class: formal, word: Herr Smith}
    mrs: {class: formal, word: Frau Smith}
    mum: {class: familiar, word: Mama}
    dad: {class: familiar, word: Papa}
  place:
    cellar: im Keller
    garage: in der Garage
    garden: im Garten
    hotel: im Hotel
    kitchen: in der Küche
    office: im Büro
  adjective:
    beautiful: schön
    dirty: schmutzig
    expensive: teuer
    heavy: schwer
    old: alt
    small: klein
    strange: seltsam
    useful: nützlich
  verb:
    bring: {word: bringen, past: gebracht}
    buy: {word: kaufen, past: gekauft}
    check: {word: prüfen, past: geprüft}
    clean: {word: reinigen, past: gereinigt}
    hide: {word: verstecken, past: versteckt}
    sell: {word: verkaufen, past: verkauft}
    use: {word: benutzen, past: benutzt}

patterns:
  i_have_thing: "Ich habe {thing.a_acc} {place.word}."
  there_is_thing: "{place.word} ist {thing.a}."
  person_did_thing: "{person.the} hat gestern {thing.a_acc} {verb.past}."
  person_has_thing: "{person.the} hat {thing.a_acc}."
  thing_is: "{thing.the} ist sehr {adjective.word}."
  thing_at: "{thing.the} ist {place.word}."
  where_is_thing: "Wo ist {thing.the} jetzt?"
  i_want_thing: "Ich will {thing.the_acc} {verb.word}."
  he_did_thing: "{person.subject} hat {thing.the_acc} heute {verb.past}."
  can_you_thing: "{you.can} {thing.the_acc} {verb.word}?"
  i_need_thing: "{you.word}, ich brauche {thing.the_acc}."
  it_is: "{thing.subject} ist sehr {adjective.word}."
  is_it: "Ist {thing.subject} wirklich so {adjective.word}?"
  i_think_it: "Ich glaube, dass {thing.subject} {adjective.word} ist."
  it_at: "Jetzt ist {thing.subject} {place.word}."
  person_says_it: "{person.the} sagt, dass {thing.subject} {adjective.word} ist."
  i_want_it: "Ich will {thing.object} {verb.word}."
  who_wants_it: "Wer will {thing.object} {verb.word}?"
  person_did_it: "{person.the} hat {thing.object} gestern {verb.past}."
  he_wants_it: "{person.subject} will {thing.object} morgen {verb.word}."
  can_you_it: "{you.can} {thing.object} bitte {verb.word}?"
  we_must_it: "Wir müssen {thing.object} heute {verb.word}."
  person_waits: "{person.the} wartet {place.word}."
  person_is_tired: "{person.the} ist heute sehr müde."
  he_works: "{person.subject} arbeitet oft {place.word}."
  i_know_him: "Ich kenne {person.object} sehr gut."
  things_are: "Die {things.word} sind sehr {adjective.word}."
  person_did_things: "{person.the} hat die {things.word} {verb.past}."
  they_at: "Jetzt sind sie {place.word}."
  i_must_them: "Ich muss sie heute {verb.word}."
  greeting: "Was für ein herrlicher Morgen, {you.word}!"
  do_you_have_time: "{you.have} heute Zeit?"
  are_you_at: "{you.are} noch {place.word}?"
  let_us_meet: "Treffen wir uns {place.word}."
  person_and_i: "{person.the} und ich sind {place.word}."
  we_have_no_time: "Wir haben nicht viel Zeit."
  here_it_is: "Und hier ist {thing.subject} endlich:"
  thing_from_market: "{thing.a} vom Markt."
  i_see_it: "Jetzt kann ich {thing.object} sehen:"
  here_he_comes: "Und hier kommt {person.subject} endlich:"
  person_is_back: "{person.the} ist aus der Stadt zurück."
  here_they_are: "Und hier sind sie endlich:"
  things_from_shop: "{things.word} aus dem Laden."
