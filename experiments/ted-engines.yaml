# Models as they come, each with and without one sentence of context, on English-German TED talks
# and ContraPro. Nothing is trained.
corpora:
  # The paper's whole test set, for the T5 models.
  ted-en-de:
    test:
      format: lines
      files: &test
        - url: &ted https://raw.githubusercontent.com/sameenmaruf/selective-attn/b30c31c8b1014f9cb1ec190658fc2369a6fd015c/data/IWSLT2017/
          name: maruf-en-de/IWSLT2017/concatenated_en2de_test_en.txt
          sha256: f8414019291f264368570a60cbc662ea2ac00f07d079624823f6553fa632e3d3
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_test_de.txt
          sha256: 9a6bb0f3f79879a6af26b3012d584853ba0d53700972ccdb799bb92aeb7d6912
  # A sample of both, as small as an LLM on two cores needs it.
  ted-sample-en-de:
    test: {format: lines, files: *test, only: [10, 14]} # two short talks, 69 sentences
    suites:
      pronouns:
        sample: 100
        files:
          - url: &cased https://raw.githubusercontent.com/Pawel-M/context-mt-attention-analysis/c176756c376d9892994fd032525d0392b7b7fdea/data/ContraPro/ctx1/
            name: contrapro-cased/contrapro.text.en
            sha256: 3aa018e4a2a1d37191d48943bc7bf0a1c75285607f47184b2f138389c73a9960
          - url: *cased
            name: contrapro-cased/contrapro.text.de
            sha256: acc04ab3abdce960bde041d382670279d5143798d307c7cca345373ace8b3e83
          - url: *cased
            name: contrapro-cased/contrapro.context.en
            sha256: 2c29fed79fda14901a465091acbe683b05f972c9c4eddc2a3a517969c93e585d
          - url: *cased
            name: contrapro-cased/contrapro.context.de
            sha256: 7f8e05c2b4b0ad4d8f924e15c8e03f5db7bddb0fd55e8651c70e3b149bbf2858
          - url: https://raw.githubusercontent.com/BennoKrojer/ContraCAT/c8b1f6a266ff9ae7074057cfc2391f91e126fa7c/data/adversarial_ContraPro/
            name: contrapro/sentence_groups.txt
            sha256: b1a24df85ed6fdcba5bc461e1df7ca0fe2bcd0b7cfdcb884112ba4e7482b8c0d
main_corpora: [ted-sample-en-de]

engines:
  t5-small: {model: google-t5/t5-small, beam: 1}
  t5-small.context: {model: google-t5/t5-small, beam: 1, context: 1}
  t5-base: {model: google-t5/t5-base, beam: 1}
  t5-base.beam: {model: google-t5/t5-base, beam: 4} # the paper's beam
  t5-base.context: {model: google-t5/t5-base, beam: 1, context: 1}
  SmolLM2-135M: {model: HuggingFaceTB/SmolLM2-135M-Instruct}
  SmolLM2-135M.context: {model: HuggingFaceTB/SmolLM2-135M-Instruct, context: 1}

systems:
  - engine.t5-small
  - engine.t5-small.context
  - engine.t5-base
  - engine.t5-base.context
  - engine.SmolLM2-135M
  - engine.SmolLM2-135M.context
metrics: [bleu, chrf, pronoun-accuracy, pronoun-choice]

tables:
  table-whole:
    title: T5 on the whole TED test set
    rows: [engine.t5-small, engine.t5-small.context, engine.t5-base.beam]
    metrics: [bleu, chrf, pronoun-choice]
targets:
  table-whole: {corpora: [ted-en-de]}
