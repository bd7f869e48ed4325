# Model-written. ../language.py explains the notation.
# Simplified Chinese.

classes:
  male: {subject: 他}
  female: {subject: 她}
  formal: {subject: 您}
  familiar: {subject: 你}
  plain: {it: "{.word}它", did_it: "{.word}了它", them: "{.word}它们"}
  resultative: {it: "把它{.word}", did_it: "把它{.word}了", them: "把它们{.word}"}

words:
  thing:
    armchair: {word: 扶手椅, measure: 把}
    bag: {word: 包, measure: 个}
    bed: {word: 床, measure: 张}
    bicycle: {word: 自行车, measure: 辆}
    blanket: {word: 毯子, measure: 条}
    book: {word: 书, measure: 本}
    bottle: {word: 瓶子, measure: 个}
    bucket: {word: 水桶, measure: 个}
    cup: {word: 杯子, measure: 个}
    dress: {word: 连衣裙, measure: 条}
    drum: {word: 鼓, measure: 面}
    hat: {word: 帽子, measure: 顶}
    knife: {word: 刀, measure: 把}
    lamp: {word: 台灯, measure: 盏}
    lantern: {word: 灯笼, measure: 盏}
    mirror: {word: 镜子, measure: 面}
    necklace: {word: 项链, measure: 条}
    phone: {word: 电话, measure: 部}
    ring: {word: 戒指, measure: 枚}
    spoon: {word: 勺子, measure: 把}
    suitcase: {word: 行李箱, measure: 个}
    table: {word: 桌子, measure: 张}
    towel: {word: 毛巾, measure: 条}
    tray: {word: 托盘, measure: 个}
  things:
    boxes: 盒子
    chairs: 椅子
    forks: 叉子
    gloves: 手套
    plates: 盘子
    shoes: 鞋子
  person:
    anna: {class: female, word: 安娜}
    laura: {class: female, word: 劳拉}
    maria: {class: female, word: 玛丽亚}
    david: {class: male, word: 大卫}
    paul: {class: male, word: 保罗}
    peter: {class: male, word: 彼得}
    actress: {class: female, word: 那个女演员}
    waitress: {class: female, word: 那个女服务员}
    woman: {class: female, word: 那个女人}
    boy: {class: male, word: 那个男孩}
    man: {class: male, word: 那个男人}
    waiter: {class: male, word: 那个男服务员}
  you:
    mr: {class: formal, word: 史密斯先生}
    mrs: {class: formal, word: 史密斯太太}
    mum: {class: familiar, word: 妈妈}
    dad: {class: familiar, word: 爸爸}
  place:
    cellar: 地窖里
    garage: 车库里
    garden: 花园里
    hotel: 酒店里
    kitchen: 厨房里
    office: 办公室里
  adjective:
    beautiful: 漂亮
    dirty: 脏
    expensive: 贵
    heavy: 重
    old: 旧
    small: 小
    strange: 奇怪
    useful: 有用
  verb:
    bring: {class: resultative, word: 带来}
    buy: {class: resultative, word: 买下}
    check: {class: plain, word: 检查}
    clean: {class: plain, word: 清洁}
    hide: {class: resultative, word: 藏好}
    sell: {class: resultative, word: 卖掉}
    use: {class: plain, word: 使用}

patterns:
  i_have_thing: "我在{place.word}有一{thing.measure}{thing.word}。"
  there_is_thing: "{place.word}有一{thing.measure}{thing.word}。"
  person_did_thing: "{person.word}昨天{verb.word}了一{thing.measure}{thing.word}。"
  person_has_thing: "{person.word}有一{thing.measure}{thing.word}。"
  thing_is: "那{thing.measure}{thing.word}非常{adjective.word}。"
  thing_at: "那{thing.measure}{thing.word}在{place.word}。"
  where_is_thing: "那{thing.measure}{thing.word}现在在哪里？"
  i_want_thing: "我想{verb.word}那{thing.measure}{thing.word}。"
  he_did_thing: "{person.subject}今天{verb.word}了那{thing.measure}{thing.word}。"
  can_you_thing: "{you.subject}能{verb.word}那{thing.measure}{thing.word}吗？"
  i_need_thing: "{you.word}，我需要那{thing.measure}{thing.word}。"
  it_is: "它非常{adjective.word}。"
  is_it: "它真的那么{adjective.word}吗？"
  i_think_it: "我觉得它很{adjective.word}。"
  it_at: "现在它在{place.word}。"
  person_says_it: "{person.word}说它很{adjective.word}。"
  i_want_it: "我想{verb.it}。"
  who_wants_it: "谁想{verb.it}？"
  person_did_it: "{person.word}昨天{verb.did_it}。"
  he_wants_it: "{person.subject}想明天{verb.it}。"
  can_you_it: "请问{you.subject}能{verb.it}吗？"
  we_must_it: "我们今天必须{verb.it}。"
  person_waits: "{person.word}正在{place.word}等着。"
  person_is_tired: "{person.word}今天非常累。"
  he_works: "{person.subject}经常在{place.word}工作。"
  i_know_him: "我很了解{person.subject}。"
  things_are: "那些{things.word}非常{adjective.word}。"
  person_did_things: "{person.word}{verb.word}了那些{things.word}。"
  they_at: "现在它们在{place.word}。"
  i_must_them: "我今天必须{verb.them}。"
  greeting: "多么美好的早晨啊，{you.word}！"
  do_you_have_time: "{you.subject}今天有时间吗？"
  are_you_at: "{you.subject}还在{place.word}吗？"
  let_us_meet: "我们在{place.word}见面吧。"
  person_and_i: "{person.word}和我在{place.word}。"
  we_have_no_time: "我们没有多少时间。"
  here_it_is: "它终于到了："
  thing_from_market: "从市场来的一{thing.measure}{thing.word}。"
  i_see_it: "现在我能看见它了："
  here_he_comes: "{person.subject}终于来了："
  person_is_back: "{person.word}从城里回来了。"
  here_they_are: "它们终于到了："
  things_from_shop: "从商店来的{things.word}。"
