# Vu et al.'s Table 4 on real Chinese and Vietnamese: `anaphor run table4 --experiment ted-zh-vi`.
# It shows that the table can be built in these languages. The models learn from a few thousand
# sentences, where the paper's have about 200,000, and are too poor to be compared.
corpora:
  # TED talks of IWSLT's yearly sets (Cettolo et al. 2012), CC BY-NC-ND 3.0. No talk is in two of a
  # language's sets, and both languages are scored on the same talks.
  ted-en-zh:
    train:
      files:
        - url: &zh https://raw.githubusercontent.com/RongjinGuo/CS5489/631596e231c212aea32c77f953787182907dd804/data/en-zh/
          name: iwslt17-en-zh/IWSLT17.TED.tst2010.en-zh.en.xml
          sha256: d0062f3a0c792a9d013921e8993027ec808d7b643170fd669e580d9c5208351d
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2010.en-zh.zh.xml, sha256: 8a359fe8b9a33c59c9b8c80157f823ddb849232d189be609b29cac40fd0e688c}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2011.en-zh.en.xml, sha256: 83405e98684ded32adf106be9d6f17fd327816e4c15f8d7f8cc39757258abb74}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2011.en-zh.zh.xml, sha256: 9623c25ab852afa20e845900e1f456076526f6191cdc4ca39711c6adbc5971d8}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2012.en-zh.en.xml, sha256: 02a44dccf995d16c5b1090737a25521769505621ba9ca9872fcc8068ab8f3abc}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2012.en-zh.zh.xml, sha256: cbd51d38a57b8713b9cb62893f665ede02905456de583385b961997a61d8fcd1}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2014.en-zh.en.xml, sha256: ea5572de63a1bea3f7ba32f46dea5bd47f0e57da4f871cd659da09eb8994ec8e}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2014.en-zh.zh.xml, sha256: c8dbb1454bae9316f87bd63bf0efc735ec579f637b38fe306e9df8a5760d4916}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2015.en-zh.en.xml, sha256: dc45b605a81f77ed70f63b8bc38e122712641e41306973aa6b24fd4297aebf4a}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2015.en-zh.zh.xml, sha256: fca18fc42dc061f0a52972483aa26b6df3465cdd0b54fcfae6c483a4201bc26f}
    valid:
      only: &valid-talks [129, 457, 531]
      files:
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.dev2010.en-zh.en.xml, sha256: 4661bbaca6089784e170e23c2819d6840780f40c8346a16f37e8f58d2776e5cc}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.dev2010.en-zh.zh.xml, sha256: ead2327ab88e86a31fb3d26f20055ea69ab22828dddfc7ac5560383cb0f184bc}
    test:
      only: &test-talks [1532, 1534, 1553, 1592, 1600, 1610, 1634, 1647, 1659, 1665, 1666, 1699]
      files:
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2013.en-zh.en.xml, sha256: fb71e940ac9237ff158cc8fca76aa509555c79decdeb44145b2ee44ec9b464dd}
        - {url: *zh, name: iwslt17-en-zh/IWSLT17.TED.tst2013.en-zh.zh.xml, sha256: e746d1ed21b40ad915c92e85b4cfb431cdfafdacc70aa82a04212359358ae0aa}
  ted-en-vi:
    train:
      files:
        - url: &vi https://raw.githubusercontent.com/Andrew-Tierno/QuantizedTransformer/e056d35a56a6c1519da4974a799996e9ecc033e9/data/
          name: iwslt15-en-vi/IWSLT15.TED.tst2010.en-vi.en.xml
          sha256: 525b2c033db139667e41b3405e618bb70f511bb492955100b5f7fafbb20f70d2
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2010.en-vi.vi.xml, sha256: 480e36797fd43a028f2577a1fd3576c07cddc4334e00aeb7a70c8b381064625a}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2011.en-vi.en.xml, sha256: e175b78ba14635097676c30d3b018078628ba65050e567577a9e4d06aaba644b}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2011.en-vi.vi.xml, sha256: 82cbda2830d811ffe063dd4f5694db9905ebf203436ed37790ab800eff48040f}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2012.en-vi.en.xml, sha256: f8cf3b7efb39775d08865061965dbc764a91b0fb87d25a48fbd662b6a028c0ed}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2012.en-vi.vi.xml, sha256: 846b97080f03d9e8789b2e43767aedfccd389344edbe8cee8829672614b13201}
    valid:
      only: *valid-talks
      files:
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.dev2010.en-vi.en.xml, sha256: 770a64739be5233768411e7f1fc740b20df75d2b3bd55b9b3747802456909833}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.dev2010.en-vi.vi.xml, sha256: f539bbb3cbeafa9ec0341c642881275764d33e4e2735a7e2bd8024e0819d6325}
    test:
      only: *test-talks
      files:
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2013.en-vi.en.xml, sha256: 887182109016a4a1abbd421f9a620b0a0fa5fd0977d846e9b84db3cf5798afa4}
        - {url: *vi, name: iwslt15-en-vi/IWSLT15.TED.tst2013.en-vi.vi.xml, sha256: 9208fb706c5f1483bf857c4d1f8f8697a202ed524a25921e0ed3303e796c1e32}

systems: [base-sent, base-doc, g-transformer, trans-coref]

tokenizers: {vi: pyvi} # the paper's VnCoreNLP needs Java and a download
subwords: {merges: 3000}
window: {size: 4, stride: 4, max_tokens: 256, sentence_aware: true}
annotation: {annotator: rules, scope: window}
model:
  encoder_layers: 1
  decoder_layers: 1
  width: 128
  heads: 4
  feed_forward: 256
  norm: pre
  tie_embeddings: all
coreference: {alpha: 1, hidden: 64, frozen_updates: 250}

warm_start: &training
  updates: 900
  batch_tokens: 1000
  learning_rate: 5e-3
  warmup: 100
  schedule: linear
  weight_decay: 0.05
  clip_norm: 1
  validate_every: 300
training:
  <<: *training
  updates: 40
  learning_rate: 1e-3
  warmup: 10
decoding: {beam: 4, mode: prefix}
