# Model-written. ../language.py explains the notation.

classes:
  m: {gender: m, acc: "{.word}", subject: он, object: его, past: "", needed: нужен, returned: вернулся}
  f: {gender: f, subject: она, object: её, past: а, needed: нужна, returned: вернулась}
  n: {gender: n, acc: "{.word}", subject: оно, object: его, needed: нужно}
  formal: {subject: вы, genitive: вас, can: можете}
  familiar: {subject: ты, genitive: тебя, can: можешь}

words:
  thing:
    armchair: {class: n, word: кресло}
    bag: {class: f, word: сумка, acc: сумку}
    bed: {class: f, word: кровать, acc: кровать}
    bicycle: {class: m, word: велосипед}
    blanket: {class: n, word: одеяло}
    book: {class: f, word: книга, acc: книгу}
    bottle: {class: f, word: бутылка, acc: бутылку}
    bucket: {class: n, word: ведро}
    cup: {class: f, word: чашка, acc: чашку}
    dress: {class: n, word: платье}
    drum: {class: m, word: барабан}
    hat: {class: f, word: шляпа, acc: шляпу}
    knife: {class: m, word: нож}
    lamp: {class: f, word: лампа, acc: лампу}
    lantern: {class: m, word: фонарь}
    mirror: {class: n, word: зеркало}
    necklace: {class: n, word: ожерелье}
    phone: {class: m, word: телефон}
    ring: {class: n, word: кольцо}
    spoon: {class: f, word: ложка, acc: ложку}
    suitcase: {class: m, word: чемодан}
    table: {class: m, word: стол}
    towel: {class: n, word: полотенце}
    tray: {class: m, word: поднос}
  things:
    boxes: коробки
    chairs: стулья
    forks: вилки
    gloves: перчатки
    plates: тарелки
    shoes: туфли
  person:
    anna: {class: f, word: Анна, genitive: Анны, with: Анной}
    laura: {class: f, word: Лаура, genitive: Лауры, with: Лаурой}
    maria: {class: f, word: Мария, genitive: Марии, with: Марией}
    david: {class: m, word: Дэвид, genitive: Дэвида, with: Дэвидом}
    paul: {class: m, word: Пол, genitive: Пола, with: Полом}
    peter: {class: m, word: Питер, genitive: Питера, with: Питером}
    actress: {class: f, word: актриса, genitive: актрисы, with: актрисой}
    waitress: {class: f, word: официантка, genitive: официантки, with: официанткой}
    woman: {class: f, word: женщина, genitive: женщины, with: женщиной}
    boy: {class: m, word: мальчик, genitive: мальчика, with: мальчиком}
    man: {class: m, word: мужчина, genitive: мужчины, with: мужчиной}
    waiter: {class: m, word: официант, genitive: официанта, with: официантом}
  you:
    mr: {class: formal, word: господин Смит}
    mrs: {class: formal, word: госпожа Смит}
    mum: {class: familiar, word: мама}
    dad: {class: familiar, word: папа}
  place:
    cellar: в подвале
    garage: в гараже
    garden: в саду
    hotel: в гостинице
    kitchen: на кухне
    office: в офисе
  adjective:
    beautiful: {m: красивый, f: красивая, n: красивое, plural: красивые}
    dirty: {m: грязный, f: грязная, n: грязное, plural: грязные}
    expensive: {m: дорогой, f: дорогая, n: дорогое, plural: дорогие}
    heavy: {m: тяжёлый, f: тяжёлая, n: тяжёлое, plural: тяжёлые}
    old: {m: старый, f: старая, n: старое, plural: старые}
    small: {m: маленький, f: маленькая, n: маленькое, plural: маленькие}
    strange: {m: странный, f: странная, n: странное, plural: странные}
    useful: {m: полезный, f: полезная, n: полезное, plural: полезные}
  verb:
    bring: {word: принести, m: принёс, f: принесла}
    buy: {word: купить, m: купил, f: купила}
    check: {word: проверить, m: проверил, f: проверила}
    clean: {word: почистить, m: почистил, f: почистила}
    hide: {word: спрятать, m: спрятал, f: спрятала}
    sell: {word: продать, m: продал, f: продала}
    use: {word: использовать, m: использовал, f: использовала}

patterns:
  i_have_thing: "У меня {place.word} есть {thing.word}."
  there_is_thing: "{place.word} есть {thing.word}."
  person_did_thing: "{person.word} вчера {verb.{person.gender}} {thing.acc}."
  person_has_thing: "У {person.genitive} есть {thing.word}."
  thing_is: "{thing.word} очень {adjective.{thing.gender}}."
  thing_at: "{thing.word} находится {place.word}."
  where_is_thing: "Где сейчас {thing.word}?"
  i_want_thing: "Я хочу {verb.word} {thing.acc}."
  he_did_thing: "{person.subject} сегодня {verb.{person.gender}} {thing.acc}."
  can_you_thing: "{you.subject} {you.can} {verb.word} {thing.acc}?"
  i_need_thing: "{you.word}, мне {thing.needed} {thing.word}."
  it_is: "{thing.subject} очень {adjective.{thing.gender}}."
  is_it: "{thing.subject} правда настолько {adjective.{thing.gender}}?"
  i_think_it: "Я думаю, что {thing.subject} {adjective.{thing.gender}}."
  it_at: "Теперь {thing.subject} {place.word}."
  person_says_it: "{person.word} говорит, что {thing.subject} {adjective.{thing.gender}}."
  i_want_it: "Я хочу {thing.object} {verb.word}."
  who_wants_it: "Кто хочет {thing.object} {verb.word}?"
  person_did_it: "{person.word} вчера {thing.object} {verb.{person.gender}}."
  he_wants_it: "{person.subject} хочет {verb.word} {thing.object} завтра."
  can_you_it: "Пожалуйста, {you.subject} {you.can} {thing.object} {verb.word}?"
  we_must_it: "Мы должны {verb.word} {thing.object} сегодня."
  person_waits: "{person.word} ждёт {place.word}."
  person_is_tired: "{person.word} сегодня очень устал{person.past}."
  he_works: "{person.subject} часто работает {place.word}."
  i_know_him: "Я {person.object} очень хорошо знаю."
  things_are: "{things.word} очень {adjective.plural}."
  person_did_things: "{person.word} {verb.{person.gender}} {things.word}."
  they_at: "Теперь они {place.word}."
  i_must_them: "Мне нужно {verb.word} их сегодня."
  greeting: "Какое чудесное утро, {you.word}!"
  do_you_have_time: "У {you.genitive} сегодня есть время?"
  are_you_at: "{you.subject} ещё {place.word}?"
  let_us_meet: "Встретимся {place.word}."
  person_and_i: "Мы с {person.with} {place.word}."
  we_have_no_time: "У нас мало времени."
  here_it_is: "И вот наконец {thing.subject}:"
  thing_from_market: "{thing.word} с рынка."
  i_see_it: "Теперь я {thing.object} вижу:"
  here_he_comes: "И вот наконец {person.subject} идёт:"
  person_is_back: "{person.word} {person.returned} из города."
  here_they_are: "И вот наконец они:"
  things_from_shop: "{things.word} из магазина."
