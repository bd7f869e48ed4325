# Model-written. ../language.py explains the notation.

classes:
  male: {subject: 彼}
  female: {subject: 彼女}
  formal: {can: いただけますか, have: お時間はありますか, are: いらっしゃいますか, need: 必要です, agree: ですね}
  familiar: {can: くれる, have: 時間ある, are: いるの, need: 必要なんだ, agree: だね}
  i_adjective: {plain: "{.word}", question: "{.word}の"}
  na_adjective: {plain: "{.word}だ", question: "{.word}なの"}

words:
  thing:
    armchair: 肘掛け椅子
    bag: かばん
    bed: ベッド
    bicycle: 自転車
    blanket: 毛布
    book: 本
    bottle: 瓶
    bucket: バケツ
    cup: カップ
    dress: ドレス
    drum: 太鼓
    hat: 帽子
    knife: ナイフ
    lamp: ランプ
    lantern: ランタン
    mirror: 鏡
    necklace: ネックレス
    phone: 電話
    ring: 指輪
    spoon: スプーン
    suitcase: スーツケース
    table: テーブル
    towel: タオル
    tray: トレイ
  things:
    boxes: 箱
    chairs: 椅子
    forks: フォーク
    gloves: 手袋
    plates: 皿
    shoes: 靴
  person:
    anna: {class: female, word: アンナ}
    laura: {class: female, word: ローラ}
    maria: {class: female, word: マリア}
    david: {class: male, word: デイビッド}
    paul: {class: male, word: ポール}
    peter: {class: male, word: ピーター}
    actress: {class: female, word: その女優}
    waitress: {class: female, word: そのウェイトレス}
    woman: {class: female, word: その女性}
    boy: {class: male, word: その少年}
    man: {class: male, word: その男性}
    waiter: {class: male, word: そのウェイター}
  you:
    mr: {class: formal, word: スミスさん}
    mrs: {class: formal, word: スミス夫人}
    mum: {class: familiar, word: お母さん}
    dad: {class: familiar, word: お父さん}
  place:
    cellar: 地下室
    garage: 車庫
    garden: 庭
    hotel: ホテル
    kitchen: 台所
    office: 事務所
  adjective:
    beautiful: {class: i_adjective, word: 美しい}
    dirty: {class: i_adjective, word: 汚い}
    expensive: {class: na_adjective, word: 高価}
    heavy: {class: i_adjective, word: 重い}
    old: {class: i_adjective, word: 古い}
    small: {class: i_adjective, word: 小さい}
    strange: {class: na_adjective, word: 奇妙}
    useful: {class: na_adjective, word: 便利}
  verb:
    bring: {word: 持ってくる, stem: 持ってき, te: 持ってきて}
    buy: {word: 買う, stem: 買い, te: 買って}
    check: {word: 確認する, stem: 確認し, te: 確認して}
    clean: {word: きれいにする, stem: きれいにし, te: きれいにして}
    hide: {word: 隠す, stem: 隠し, te: 隠して}
    sell: {word: 売る, stem: 売り, te: 売って}
    use: {word: 使う, stem: 使い, te: 使って}

patterns:
  i_have_thing: "私は{place.word}に{thing.word}を持っています。"
  there_is_thing: "{place.word}に{thing.word}があります。"
  person_did_thing: "{person.word}は昨日{thing.word}を{verb.stem}ました。"
  person_has_thing: "{person.word}は{thing.word}を持っています。"
  thing_is: "その{thing.word}はとても{adjective.word}です。"
  thing_at: "その{thing.word}は{place.word}にあります。"
  where_is_thing: "その{thing.word}は今どこにありますか。"
  i_want_thing: "私はその{thing.word}を{verb.stem}たいです。"
  he_did_thing: "{person.subject}は今日その{thing.word}を{verb.stem}ました。"
  can_you_thing: "その{thing.word}を{verb.te}{you.can}？"
  i_need_thing: "{you.word}、その{thing.word}が{you.need}。"
  it_is: "それはとても{adjective.word}です。"
  is_it: "それは本当にそんなに{adjective.question}ですか。"
  i_think_it: "私はそれが{adjective.plain}と思います。"
  it_at: "今それは{place.word}にあります。"
  person_says_it: "{person.word}はそれが{adjective.plain}と言っています。"
  i_want_it: "私はそれを{verb.stem}たいです。"
  who_wants_it: "誰がそれを{verb.stem}たいですか。"
  person_did_it: "{person.word}は昨日それを{verb.stem}ました。"
  he_wants_it: "{person.subject}は明日それを{verb.stem}たがっています。"
  can_you_it: "それを{verb.te}{you.can}？"
  we_must_it: "私たちは今日それを{verb.word}必要があります。"
  person_waits: "{person.word}は{place.word}で待っています。"
  person_is_tired: "{person.word}は今日とても疲れています。"
  he_works: "{person.subject}はよく{place.word}で働きます。"
  i_know_him: "私は{person.subject}をとてもよく知っています。"
  things_are: "それらの{things.word}はとても{adjective.word}です。"
  person_did_things: "{person.word}はそれらの{things.word}を{verb.stem}ました。"
  they_at: "今それらは{place.word}にあります。"
  i_must_them: "私は今日それらを{verb.word}必要があります。"
  greeting: "{you.word}、素敵な朝{you.agree}！"
  do_you_have_time: "今日、{you.have}？"
  are_you_at: "まだ{place.word}に{you.are}？"
  let_us_meet: "{place.word}で会いましょう。"
  person_and_i: "{person.word}と私は{place.word}にいます。"
  we_have_no_time: "私たちにはあまり時間がありません。"
  here_it_is: "そして、ついにそれが届きました："
  thing_from_market: "市場の{thing.word}です。"
  i_see_it: "今それが見えます："
  here_he_comes: "そして、ついに{person.subject}が来ました："
  person_is_back: "{person.word}が町から戻りました。"
  here_they_are: "そして、ついにそれらが届きました："
  things_from_shop: "店の{things.word}です。"
