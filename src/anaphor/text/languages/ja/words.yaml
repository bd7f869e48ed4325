# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
familiar: だ だっ だろう
polite: です でし でしょう ます まし ませ ましょう ござい ください
exceptions: んだ いだ # a past tense
pronouns: 私 僕 俺 彼 彼女
function_words: >-
  の に は を た が で て と し れ さ も な か よ ね へ や ば だ だっ です でし ます まし ませ ん ない なかっ
  ある あり あっ いる い する なる なっ こと もの これ それ あれ この その あの から まで より など よう ため
  られ れる られる せ という いう 私 僕 俺 彼 彼女 あなた たち
muda_familiar: だ だっ じゃ だろう だけど
muda_polite: ござい ます いらっしゃれ いらっしゃい ご覧 伺い 伺っ 存知 です まし
muda_pronouns: {i: 私 僕 俺}
