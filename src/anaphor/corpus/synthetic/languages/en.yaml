# Model-written. ../language.py explains the notation.
# This file also decides which words there are: the other languages translate its keys.

classes:
  thing: {a: "a {.word}", the: "the {.word}", subject: it, object: it}
  plural: {the: "the {.word}", subject: they, object: them}
  male: {the: "the {.word}", subject: he, object: him}
  female: {the: "the {.word}", subject: she, object: her}

words:
  thing:
    armchair: {class: thing, word: armchair, a: an armchair}
    bag: {class: thing, word: bag}
    bed: {class: thing, word: bed}
    bicycle: {class: thing, word: bicycle}
    blanket: {class: thing, word: blanket}
    book: {class: thing, word: book}
    bottle: {class: thing, word: bottle}
    bucket: {class: thing, word: bucket}
    cup: {class: thing, word: cup}
    dress: {class: thing, word: dress}
    drum: {class: thing, word: drum}
    hat: {class: thing, word: hat}
    knife: {class: thing, word: knife}
    lamp: {class: thing, word: lamp}
    lantern: {class: thing, word: lantern}
    mirror: {class: thing, word: mirror}
    necklace: {class: thing, word: necklace}
    phone: {class: thing, word: phone}
    ring: {class: thing, word: ring}
    spoon: {class: thing, word: spoon}
    suitcase: {class: thing, word: suitcase}
    table: {class: thing, word: table}
    towel: {class: thing, word: towel}
    tray: {class: thing, word: tray}
  things:
    boxes: {class: plural, word: boxes}
    chairs: {class: plural, word: chairs}
    forks: {class: plural, word: forks}
    gloves: {class: plural, word: gloves}
    plates: {class: plural, word: plates}
    shoes: {class: plural, word: shoes}
  person:
    anna: {class: female, the: Anna}
    laura: {class: female, the: Laura}
    maria: {class: female, the: Maria}
    david: {class: male, the: David}
    paul: {class: male, the: Paul}
    peter: {class: male, the: Peter}
    actress: {class: female, word: actress}
    waitress: {class: female, word: waitress}
    woman: {class: female, word: woman}
    boy: {class: male, word: boy}
    man: {class: male, word: man}
    waiter: {class: male, word: waiter}
  i:
    speaker: I
  you:
    mr: {word: Mr Smith, subject: you}
    mrs: {word: Mrs Smith, subject: you}
    mum: {word: Mum, subject: you}
    dad: {word: Dad, subject: you}
  we:
    inclusive: {word: us, subject: we}
    exclusive: {word: "{person.the} and {i.word}", subject: we}
  place:
    cellar: in the cellar
    garage: in the garage
    garden: in the garden
    hotel: in the hotel
    kitchen: in the kitchen
    office: in the office
  adjective:
    beautiful: beautiful
    dirty: dirty
    expensive: expensive
    heavy: heavy
    old: old
    small: small
    strange: strange
    useful: useful
  verb:
    bring: {word: bring, past: brought}
    buy: {word: buy, past: bought}
    check: {word: check, past: checked}
    clean: {word: clean, past: cleaned}
    hide: {word: hide, past: hid}
    sell: {word: sell, past: sold}
    use: {word: use, past: used}

patterns:
  i_have_thing: "{i.word} have {thing.a} {place.word}."
  there_is_thing: "There is {thing.a} {place.word}."
  person_did_thing: "{person.the} {verb.past} {thing.a} yesterday."
  person_has_thing: "{person.the} has {thing.a}."
  thing_is: "{thing.the} is very {adjective.word}."
  thing_at: "{thing.the} is {place.word}."
  where_is_thing: "Where is {thing.the} now?"
  i_want_thing: "{i.word} want to {verb.word} {thing.the}."
  he_did_thing: "{person.subject} {verb.past} {thing.the} today."
  can_you_thing: "Can {you.subject} {verb.word} {thing.the}?"
  i_need_thing: "{you.word}, {i.word} need {thing.the}."
  it_is: "{thing.subject} is very {adjective.word}."
  is_it: "Is {thing.subject} really so {adjective.word}?"
  i_think_it: "{i.word} think that {thing.subject} is {adjective.word}."
  it_at: "Now {thing.subject} is {place.word}."
  person_says_it: "{person.the} says that {thing.subject} is {adjective.word}."
  i_want_it: "{i.word} want to {verb.word} {thing.object}."
  who_wants_it: "Who wants to {verb.word} {thing.object}?"
  person_did_it: "{person.the} {verb.past} {thing.object} yesterday."
  he_wants_it: "{person.subject} wants to {verb.word} {thing.object} tomorrow."
  can_you_it: "Can {you.subject} {verb.word} {thing.object}, please?"
  we_must_it: "{we.subject} must {verb.word} {thing.object} today."
  person_waits: "{person.the} is waiting {place.word}."
  person_is_tired: "{person.the} is very tired today."
  he_works: "{person.subject} often works {place.word}."
  i_know_him: "{i.word} know {person.object} very well."
  things_are: "{things.the} are very {adjective.word}."
  person_did_things: "{person.the} {verb.past} {things.the}."
  they_at: "Now {things.subject} are {place.word}."
  i_must_them: "{i.word} must {verb.word} {things.object} today."
  greeting: "What a lovely morning, {you.word}!"
  do_you_have_time: "Do {you.subject} have time today?"
  are_you_at: "Are {you.subject} still {place.word}?"
  let_us_meet: "Let {we.word} meet {place.word}."
  person_and_i: "{we.word} are {place.word}."
  we_have_no_time: "{we.subject} do not have much time."
  here_it_is: "And here {thing.subject} is at last:"
  thing_from_market: "{thing.a} from the market."
  i_see_it: "Now {i.word} can see {thing.object}:"
  here_he_comes: "And here {person.subject} comes at last:"
  person_is_back: "{person.the} is back from town."
  here_they_are: "And here {things.subject} are at last:"
  things_from_shop: "{things.word} from the shop."

# Universal Dependencies tags. Tokens that are not listed are nouns.
tags:
  ADJ: beautiful dirty expensive heavy last lovely much old small strange tired useful
  ADP: at from in
  ADV: back here now often really so still very well where
  AUX: are can do is must
  CCONJ: and
  DET: a an the what
  INTJ: please
  PART: not to
  PRON: he her him i it she them there they us we who you
  PROPN: anna dad david laura maria mr mrs mum paul peter smith
  PUNCT: ". , : ? !"
  SCONJ: that
  VERB: >-
    bought bring brought buy check checked clean cleaned comes has have hid hide know let meet need
    says see sell sold think use used waiting want wants works
