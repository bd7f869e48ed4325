# Model-written. ../language.py explains the notation.
# "We" is "chúng ta" when it includes the listener, and "chúng tôi" when it does not.

classes:
  male: {subject: anh ấy}
  female: {subject: cô ấy}

words:
  thing:
    armchair: chiếc ghế bành
    bag: cái túi
    bed: cái giường
    bicycle: chiếc xe đạp
    blanket: cái chăn
    book: quyển sách
    bottle: cái chai
    bucket: cái xô
    cup: cái tách
    dress: chiếc váy
    drum: cái trống
    hat: cái mũ
    knife: con dao
    lamp: cái đèn
    lantern: chiếc đèn lồng
    mirror: cái gương
    necklace: chiếc vòng cổ
    phone: chiếc điện thoại
    ring: chiếc nhẫn
    spoon: cái thìa
    suitcase: chiếc va li
    table: cái bàn
    towel: cái khăn
    tray: cái khay
  things:
    boxes: cái hộp
    chairs: cái ghế
    forks: cái nĩa
    gloves: chiếc găng tay
    plates: cái đĩa
    shoes: chiếc giày
  person:
    anna: {class: female, word: Anna}
    laura: {class: female, word: Laura}
    maria: {class: female, word: Maria}
    david: {class: male, word: David}
    paul: {class: male, word: Paul}
    peter: {class: male, word: Peter}
    actress: {class: female, word: nữ diễn viên}
    waitress: {class: female, word: cô phục vụ}
    woman: {class: female, word: người phụ nữ}
    boy: {class: male, word: cậu bé, subject: cậu ấy}
    man: {class: male, word: người đàn ông}
    waiter: {class: male, word: anh phục vụ}
  you:
    mr: {word: ông Smith, subject: ông, i: tôi}
    mrs: {word: bà Smith, subject: bà, i: tôi}
    mum: {word: mẹ, subject: mẹ, i: con}
    dad: {word: bố, subject: bố, i: con}
  we:
    inclusive: chúng ta
    exclusive: chúng tôi
  place:
    cellar: trong tầng hầm
    garage: trong nhà để xe
    garden: trong vườn
    hotel: trong khách sạn
    kitchen: trong bếp
    office: trong văn phòng
  adjective:
    beautiful: đẹp
    dirty: bẩn
    expensive: đắt
    heavy: nặng
    old: cũ
    small: nhỏ
    strange: lạ
    useful: hữu ích
  verb:
    bring: mang theo
    buy: mua
    check: kiểm tra
    clean: làm sạch
    hide: giấu
    sell: bán
    use: dùng

patterns:
  i_have_thing: "Tôi có một {thing.word} {place.word}."
  there_is_thing: "Có một {thing.word} {place.word}."
  person_did_thing: "Hôm qua {person.word} đã {verb.word} một {thing.word}."
  person_has_thing: "{person.word} có một {thing.word}."
  thing_is: "{thing.word} đó rất {adjective.word}."
  thing_at: "{thing.word} đó ở {place.word}."
  where_is_thing: "Bây giờ {thing.word} đó ở đâu?"
  i_want_thing: "Tôi muốn {verb.word} {thing.word} đó."
  he_did_thing: "Hôm nay {person.subject} đã {verb.word} {thing.word} đó."
  can_you_thing: "{you.subject} có thể {verb.word} {thing.word} đó không?"
  i_need_thing: "{you.word} ơi, {you.i} cần {thing.word} đó."
  it_is: "Nó rất {adjective.word}."
  is_it: "Nó thật sự {adjective.word} đến thế sao?"
  i_think_it: "Tôi nghĩ rằng nó {adjective.word}."
  it_at: "Bây giờ nó ở {place.word}."
  person_says_it: "{person.word} nói rằng nó {adjective.word}."
  i_want_it: "Tôi muốn {verb.word} nó."
  who_wants_it: "Ai muốn {verb.word} nó?"
  person_did_it: "Hôm qua {person.word} đã {verb.word} nó."
  he_wants_it: "{person.subject} muốn {verb.word} nó vào ngày mai."
  can_you_it: "{you.subject} làm ơn {verb.word} nó được không?"
  we_must_it: "Hôm nay {we.word} phải {verb.word} nó."
  person_waits: "{person.word} đang đợi {place.word}."
  person_is_tired: "Hôm nay {person.word} rất mệt."
  he_works: "{person.subject} thường làm việc {place.word}."
  i_know_him: "Tôi biết {person.subject} rất rõ."
  things_are: "Những {things.word} đó rất {adjective.word}."
  person_did_things: "{person.word} đã {verb.word} những {things.word} đó."
  they_at: "Bây giờ chúng ở {place.word}."
  i_must_them: "Hôm nay tôi phải {verb.word} chúng."
  greeting: "Buổi sáng đẹp quá, {you.word} ơi!"
  do_you_have_time: "Hôm nay {you.subject} có thời gian không?"
  are_you_at: "{you.subject} vẫn còn ở {place.word} à?"
  let_us_meet: "Hãy cùng gặp nhau {place.word} nhé."
  person_and_i: "{person.word} và tôi đang ở {place.word}."
  we_have_no_time: "{we.word} không có nhiều thời gian."
  here_it_is: "Và cuối cùng nó đây rồi:"
  thing_from_market: "Một {thing.word} từ chợ."
  i_see_it: "Bây giờ tôi có thể thấy nó:"
  here_he_comes: "Và cuối cùng {person.subject} cũng đến:"
  person_is_back: "{person.word} đã từ thị trấn về."
  here_they_are: "Và cuối cùng chúng đây rồi:"
  things_from_shop: "Những {things.word} từ cửa hàng."
