# The keys that start with muda_ are MuDA's lists (Fernandes et al. 2023); the rest is model-written.
familiar: 你 妳
polite: 您
exceptions: 迷你
inside_words: true # as in 您好 and 你们
polite_for: {你: 您}
pronouns: 他 她 它 他们 她们 它们
function_words: >-
  的 了 是 在 和 与 或 也 都 就 还 又 不 没 没有 有 很 把 被 给 对 从 到 为 以 而 但 但是 因为 所以 如果 这 那
  这个 那个 这些 那些 一个 我 你 您 他 她 它 我们 你们 他们 她们 它们 吗 呢 吧 啊 着 过 得 地 会 能 可以 要 中 上
muda_familiar: 你
muda_polite: 您
