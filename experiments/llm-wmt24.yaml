# Does context help an LLM? Four models' translations of WMT24 English-German, by Hu, Vamvas and
# Sennrich (2025). Nothing is trained. Each model translated each paragraph alone, with its earlier
# turns in view, and the whole document at once.
#
# An output's first checksum is that of the file at its address. The second is that of a copy which
# a mirror may hold, with the same translations and no other field.
corpora:
  wmt24-en-de:
    test:
      without: [canary]
      files:
        - url: https://raw.githubusercontent.com/wmt-conference/wmt24-news-systems/bfa937ee53586aa173d68657b89b8642693f7b66/txt/sources/en-de.txt
          name: wmt24-general/sources/en-de.txt
          sha256: 37d25467e7aa8386c190a5b16f7224a9a430bfb8132ad7bb705e136d0d507142
        - url: https://raw.githubusercontent.com/wmt-conference/wmt24-news-systems/bfa937ee53586aa173d68657b89b8642693f7b66/txt/references/en-de.refA.txt
          name: wmt24-general/references/en-de.refA.txt
          sha256: eba7b43c767cdb50a3b733486ecee386647bc599d0df32ed4586b425fef33391
        - url: https://raw.githubusercontent.com/wmt-conference/wmt24-news-systems/bfa937ee53586aa173d68657b89b8642693f7b66/txt/documents/en-de.docs
          name: wmt24-general/documents/en-de.docs
          sha256: e710720e5f9d1762a4c4b38b610420feddf02a7001ed8e88e7ebc3e51c370c1c
    outputs:
      gpt-4o-mini.alone:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/gpt-4o-mini/wmt2024_en-de_seg._gen.jsonl
        name: llm-wmt24/en-de/gpt-4o-mini.seg.jsonl
        sha256: [120d1288a5955349a0b23e93d7a63b35bc0a0de3667c1a469f60349189b577c9, b6db8a7137a1449c09b15b076abbf212658c7ae09b59ce7cd87c51d104efdb3c]
      gpt-4o-mini.turns:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/gpt-4o-mini/wmt2024_en-de_mturn._gen.jsonl
        name: llm-wmt24/en-de/gpt-4o-mini.mturn.jsonl
        sha256: [db5d446707ea66b35170375b050369529a995fa452871b89efc1ff4cac3460b0, f571fbd025d009a1be04afc80b8fa9e77ccd74204b9ea37a3a44b741cceef999]
      gpt-4o-mini.whole:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/gpt-4o-mini/wmt2024_en-de_single._gen.jsonl
        name: llm-wmt24/en-de/gpt-4o-mini.single.jsonl
        sha256: [073771b0bf596f91bc15215fc8047fc9af0f7b044db46b3a2bffca9203fa4f15, 7a5970ed9b377bcff3cacb8a4d53a6d83a56f2ddc980286bf6004ece791095bb]
      Llama-3.1-8B.alone:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Meta-Llama-3.1-8B-Instruct/wmt2024_en-de_seg._gen.jsonl
        name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.seg.jsonl
        sha256: [e198f2cd5f3795a6b0212576668da0d4c21ccfa84b61ba7adfc81cc5ca11f12a, a010b121584fbdf215701b3575d1a8874adec4e42184b617e9dcb1f4875aac7b]
      Llama-3.1-8B.turns:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Meta-Llama-3.1-8B-Instruct/wmt2024_en-de_mturn._gen.jsonl
        name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.mturn.jsonl
        sha256: [db92f759177e8c44976e8fdf876fde13ca2ae86cce9269b32814b90892f77bff, 993471d98b598a1d9191928570b69109d4d08949221a6c30c9026f0aa6b0c43a]
      Llama-3.1-8B.whole:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Meta-Llama-3.1-8B-Instruct/wmt2024_en-de_single._gen.jsonl
        name: llm-wmt24/en-de/Meta-Llama-3.1-8B-Instruct.single.jsonl
        sha256: [21ae0749283cc3be27e4e2c62b2a86d192d929c1037b8ffbfd759900aeafae13, 3c69739baf2a493060a5b2af901366f7fbefba78ce5ef2758cbafcbff65e8983]
      Qwen2.5-7B.alone:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Qwen2.5-7B-Instruct/wmt2024_en-de_seg._gen.jsonl
        name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.seg.jsonl
        sha256: [57053163445e856be3d4935d650e59c428ce3b0e9d116cda777c5ffd4aafdec2, 53731f0c3e370f0f9bfb5f1446f9706b7e4a9c515777ced79dd77c30211857d2]
      Qwen2.5-7B.turns:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Qwen2.5-7B-Instruct/wmt2024_en-de_mturn._gen.jsonl
        name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.mturn.jsonl
        sha256: [3298b410a08f05ed5ab49fe42ebbbb0ae9849e0b64e0557a2c41ca33cd08439f, 46a1285ab3dae42bb030ec3625153d2e5e61507239f6223920e3a9032c219c05]
      Qwen2.5-7B.whole:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/Qwen2.5-7B-Instruct/wmt2024_en-de_single._gen.jsonl
        name: llm-wmt24/en-de/Qwen2.5-7B-Instruct.single.jsonl
        sha256: [99419a61adacaf608507591d1fb2a141cc56d1f9db856210e4ba9bef220d6ff4, e0e88cb4c737b381b98ca1981076215bcbf605d8bb7a0233adad1cd934f4de2c]
      Tower-7B.alone:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/TowerInstruct-7B-v0.2/wmt2024_en-de_seg._gen.jsonl
        name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.seg.jsonl
        sha256: [e90ed848884691f0e21f99d8e96c559c0648dc675ae26cfec60661d7ef204bb2, d68bd3e71db5f49e36581fe30a936687134a26ae8c3b28119d4ee69b5a3a6639]
      Tower-7B.turns:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/TowerInstruct-7B-v0.2/wmt2024_en-de_mturn._gen.jsonl
        name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.mturn.jsonl
        sha256: [b0961db0b4d648fbd3afeb088050c32c6ae598db3b73c59471e538e73c0f2f5a, a7455e8df13e066447350e157b116e3c9bae8550be43abf3e3f3b69a44295deb]
      Tower-7B.whole:
        url: https://raw.githubusercontent.com/ZurichNLP/multiturn-llm-docmt/999de5769ef9fec4a7114bb0814a09872a85a851/outputs/TowerInstruct-7B-v0.2/wmt2024_en-de_single._gen.jsonl
        name: llm-wmt24/en-de/TowerInstruct-7B-v0.2.single.jsonl
        sha256: [cf161369f552f3def9674b2ac77880f6d076c1508599240b1eab68a15db2b6b2, 501a789ee184a6989daf4631c22e805728cb0050ae131e2a96c1392c4f767b3c]

systems: &systems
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
  table-cases:
    title: The cases that context fixed and broke
    changes: true
    rows: *systems
    baseline:
      output.gpt*: output.gpt-4o-mini.alone
      output.Llama*: output.Llama-3.1-8B.alone
      output.Qwen*: output.Qwen2.5-7B.alone
      output.Tower*: output.Tower-7B.alone
    metrics: [d-bleu, pronoun-choice, formality, term-consistency]
  table-gpt:
    title: gpt-4o-mini with and without context
    rows: [output.gpt-4o-mini.alone, output.gpt-4o-mini.turns, output.gpt-4o-mini.whole]
    metrics: &metrics [d-bleu, pronoun-choice, formality, formality-switches, term-consistency, pronoun-f1]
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
