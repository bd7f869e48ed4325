# Does context help an LLM? Four models' translations of WMT24 English-German, by Hu, Vamvas and
# Sennrich (2025). Nothing is trained. Each model translated each paragraph alone, with its earlier
# turns in view, and the whole document at once.
#
# The files have no address: they are outputs/ of github.com/ZurichNLP/multiturn-llm-docmt, rewritten
# as one JSON line for each document, and come from the mirror folder.
corpora:
  wmt24-en-de:
    test:
      columns: [source, reference]
      files:
        - {url: null, name: llm-wmt24/en-de/source-reference.jsonl, sha256: 71d32cefa206048bff668071363415ec578ce4077e5e19a96a53420eeed979b9}
    outputs:
      gpt-4o-mini.alone: {url: null, name: llm-wmt24/en-de/gpt-4o-mini.seg.jsonl, sha256: b6db8a7137a1449c09b15b076abbf212658c7ae09b59ce7cd87c51d104efdb3c}
      gpt-4o-mini.turns: {url: null, name: llm-wmt24/en-de/gpt-4o-mini.mturn.jsonl, sha256: f571fbd025d009a1be04afc80b8fa9e77ccd74204b9ea37a3a44b741cceef999}
      gpt-4o-mini.whole: {url: null, name: llm-wmt24/en-de/gpt-4o-mini.single.jsonl, sha256: 7a5970ed9b377bcff3cacb8a4d53a6d83a56f2ddc980286bf6004ece791095bb}
      Llama-3.1-8B.alone: {url: null, name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.seg.jsonl, sha256: a010b121584fbdf215701b3575d1a8874adec4e42184b617e9dcb1f4875aac7b}
      Llama-3.1-8B.turns: {url: null, name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.mturn.jsonl, sha256: 993471d98b598a1d9191928570b69109d4d08949221a6c30c9026f0aa6b0c43a}
      Llama-3.1-8B.whole: {url: null, name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.single.jsonl, sha256: 3c69739baf2a493060a5b2af901366f7fbefba78ce5ef2758cbafcbff65e8983}
      Qwen2.5-7B.alone: {url: null, name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.seg.jsonl, sha256: 53731f0c3e370f0f9bfb5f1446f9706b7e4a9c515777ced79dd77c30211857d2}
      Qwen2.5-7B.turns: {url: null, name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.mturn.jsonl, sha256: 46a1285ab3dae42bb030ec3625153d2e5e61507239f6223920e3a9032c219c05}
      Qwen2.5-7B.whole: {url: null, name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.single.jsonl, sha256: e0e88cb4c737b381b98ca1981076215bcbf605d8bb7a0233adad1cd934f4de2c}
      Tower-7B.alone: {url: null, name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.seg.jsonl, sha256: d68bd3e71db5f49e36581fe30a936687134a26ae8c3b28119d4ee69b5a3a6639}
      Tower-7B.turns: {url: null, name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.mturn.jsonl, sha256: a7455e8df13e066447350e157b116e3c9bae8550be43abf3e3f3b69a44295deb}
      Tower-7B.whole: {url: null, name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.single.jsonl, sha256: 501a789ee184a6989daf4631c22e805728cb0050ae131e2a96c1392c4f767b3c}

systems:
  - output.gpt-4o-mini.alone
  - output.gpt-4o-mini.turns
  - output.gpt-4o-mini.whole
  - output.Llama-3.1-8B.alone
  - output.Llama-3.1-8B.turns
  - output.Llama-3.1-8B.whole
  - output.Qwen2.5-7B.alone
  - output.Qwen2.5-7B.turns
  - output.Qwen2.5-7B.whole
  - output.Tower-7B.alone
  - output.Tower-7B.turns
  - output.Tower-7B.whole
metrics: [d-bleu]

tables:
  table-gpt:
    title: gpt-4o-mini with and without context
    rows: [output.gpt-4o-mini.alone, output.gpt-4o-mini.turns, output.gpt-4o-mini.whole]
    metrics: &metrics [d-bleu, formality, formality-switches, term-consistency, pronoun-f1, muda-cohesion]
  table-llama:
    title: Llama-3.1-8B with and without context
    rows: [output.Llama-3.1-8B.alone, output.Llama-3.1-8B.turns, output.Llama-3.1-8B.whole]
    metrics: *metrics
  table-qwen:
    title: Qwen2.5-7B with and without context
    rows: [output.Qwen2.5-7B.alone, output.Qwen2.5-7B.turns, output.Qwen2.5-7B.whole]
    metrics: *metrics
  table-tower:
    title: Tower-7B with and without context
    rows: [output.Tower-7B.alone, output.Tower-7B.turns, output.Tower-7B.whole]
    metrics: *metrics
