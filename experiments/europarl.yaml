# Real English-French speeches: 209k pairs, with a model and a budget that two cores can afford.
systems: [base-sent, base-doc, base-doc-negatives, trans-coref, trans-coref-rr]
metrics: [bleu, chrf]

subwords: {merges: 4000}
window: {size: 2, stride: 2, max_tokens: 256, sentence_aware: true} # the suites give one sentence of context
annotation: {annotator: rules, scope: window, shards: 2}
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 384
  dropout: 0 # it sees each pair about once, so it cannot overfit
  norm: pre
  tie_embeddings: all
coreference: {alpha: 1, hidden: 64}

warm_start: &training
  updates: 4000
  batch_tokens: 1500
  learning_rate: 4e-3
  warmup: 400
  schedule: linear
  clip_norm: 1
  validate_every: 1000
training:
  <<: *training
  updates: 1200
  learning_rate: 2e-3
  warmup: 100
  validate_every: 1200
decoding: {mode: prefix}

corpora:
  # The first 101 sitting days of Europarl (Koehn 2005), as aligned by Laali and Kosseim (2017).
  # The split is by date, so no debate is in two splits.
  europarl-en-fr:
    train:
      format: concodisco
      files:
        - url: &days https://raw.githubusercontent.com/mjlaali/Europarl-ConcoDisco/1a18432425a6ace708e96220b4fd1d4efd678ad0/xml-files/
          name: europarl-en-fr/ep-00-01-17.xml
          sha256: d8bf880e87a39029b113368066d3ba6978d1c61bf5115ace1a0469b0c8c7908d
        - {url: *days, name: europarl-en-fr/ep-00-01-18.xml, sha256: 243f0b609f43e7bed117e3ce494270b6ab1609ea2df22901e7087b7760eaa142}
        - {url: *days, name: europarl-en-fr/ep-00-01-19.xml, sha256: ae3a1068a03b3f7a9d387d6f5f17064b15f7415399d08beedaa9afddc1715b20}
        - {url: *days, name: europarl-en-fr/ep-00-01-21.xml, sha256: 4616af15ee15abfda345fde59601bc3af935b4dafeb92e17473e1286b5fb6e9b}
        - {url: *days, name: europarl-en-fr/ep-00-02-02.xml, sha256: c54f8b0aa73c1e3b03be9eecffc61733a724c487d6de9031744e2ec03447051f}
        - {url: *days, name: europarl-en-fr/ep-00-02-03.xml, sha256: aa477ad59745da30679416b0523e03e7f5ed506c0b77786e9ffa8a881bfc040d}
        - {url: *days, name: europarl-en-fr/ep-00-02-14.xml, sha256: 7190afc4caf813f7101a2a813accb0b78a3c723732d85ef01ff50dc2d393dcde}
        - {url: *days, name: europarl-en-fr/ep-00-02-15.xml, sha256: 99f6e0a5f39eb562ab78d3969c3d19a7bec2268ba6e69c51c7a53fb162cc11b2}
        - {url: *days, name: europarl-en-fr/ep-00-02-16.xml, sha256: 6ddb2f4a066c0ddd888889b9d9be7723f20e382b038678c1b9fb5d33bc9a3633}
        - {url: *days, name: europarl-en-fr/ep-00-02-17.xml, sha256: 4b460a33b46c3be6dce1ab5c05104e08e40d5125a444329cc46038703035eb30}
        - {url: *days, name: europarl-en-fr/ep-00-02-18.xml, sha256: 3494a0bbf688c6b749dbc51b4f2d57f239f7ba783099e0a69ed0c00214ec5d4f}
        - {url: *days, name: europarl-en-fr/ep-00-03-01.xml, sha256: dc545ebdee770aaef4cf341bca5eacf1eddd4d1938f28fcdb1d968e0cbf92ff5}
        - {url: *days, name: europarl-en-fr/ep-00-03-02.xml, sha256: 9f8c90926ef822c23a240a1fe8f0a3d0f8273744b0b3518e099f994123625505}
        - {url: *days, name: europarl-en-fr/ep-00-03-13.xml, sha256: 4d75e9cb0c7bda99a72ac84ff500d1cad06c917a25e72565bac48f64e4828182}
        - {url: *days, name: europarl-en-fr/ep-00-03-14.xml, sha256: 4707c3451eae08c51d17e85746e4c56e1df7a267574c9abb2bef451f0f107fc0}
        - {url: *days, name: europarl-en-fr/ep-00-03-15.xml, sha256: 5947997d6e3ed2738e91f11a275225b41ceca677fb68672bc886a767f4b16f7c}
        - {url: *days, name: europarl-en-fr/ep-00-03-16.xml, sha256: 82ae69c0ad7d91fd1bfbccd6d1b4ebe90d2ffef352f755462512a8657fe4ffe7}
        - {url: *days, name: europarl-en-fr/ep-00-03-17.xml, sha256: 35980dc79320a2572c7d8b3c2aec45ea2b883e0d45f448f1f26b9b3a96404c8a}
        - {url: *days, name: europarl-en-fr/ep-00-03-29.xml, sha256: f0892200f66061722d595122d0ff580cf678bd5695d1cdfd865f544d768a58c8}
        - {url: *days, name: europarl-en-fr/ep-00-03-30.xml, sha256: 2136a51c347179e5ef5703cc2e6b46da0b44ef35d4b53bb6edfd0a71883a11ab}
        - {url: *days, name: europarl-en-fr/ep-00-04-10.xml, sha256: c721fdbd3c8bbc46e725ce4c4ee3a9cb399687a98e576f836e10f4ed39ea82e2}
        - {url: *days, name: europarl-en-fr/ep-00-04-11.xml, sha256: 6f80694cff2189759f994719bb0c8fbeda5c86b79479d912db7d4a07e5d332b5}
        - {url: *days, name: europarl-en-fr/ep-00-04-12.xml, sha256: 670d6b898d38b0e7830c74b27d3ab50d9586399f9a057afe0ec7600bd1bea4dc}
        - {url: *days, name: europarl-en-fr/ep-00-04-13.xml, sha256: b96a482af9cd72ef863dc58a5ef882f3492158e6bedc2a7d705f5fa5de05ae55}
        - {url: *days, name: europarl-en-fr/ep-00-04-14.xml, sha256: b6abd901388dc82fe2ffbfbbe64dee50a296a5082f300949c6e135abdaf3e437}
        - {url: *days, name: europarl-en-fr/ep-00-05-03.xml, sha256: 93e55a16e757b25f5da53dbf8a23ab9b06496aac48e6b222c48a507f26cbc192}
        - {url: *days, name: europarl-en-fr/ep-00-05-04.xml, sha256: 1c462c9c72c96abb935bd672f556d9b8da5af28a8190244ed1d0ec806ad37ba5}
        - {url: *days, name: europarl-en-fr/ep-00-05-15.xml, sha256: 457b13a6dd490994af2af66799327f90f8a4524f5fdc8eb7ef7099d81db4a44e}
        - {url: *days, name: europarl-en-fr/ep-00-05-16.xml, sha256: b0a8afff9d578e236579735eb04c61c260f039e12fe2995fbc340e558acf6b78}
        - {url: *days, name: europarl-en-fr/ep-00-05-17.xml, sha256: d3aea701828a95ae768368c0695fef33fe68e9305d42f3c7d8221891fa56e28f}
        - {url: *days, name: europarl-en-fr/ep-00-05-18.xml, sha256: b2f8acf05d35413101c7c6656dd62cbb2799175d403f38c041738d3c136e9241}
        - {url: *days, name: europarl-en-fr/ep-00-05-19.xml, sha256: dc5461b1d2aa27583febac1a971bde42abe624b1a6a69149bbdcb98795e007f9}
        - {url: *days, name: europarl-en-fr/ep-00-06-13.xml, sha256: 7777c780dd05038e1b4ba489803867af1bf42bae41d00f15e2473daf64e5e528}
        - {url: *days, name: europarl-en-fr/ep-00-06-14.xml, sha256: b783809cd6e973199a9123ce39e7693800cc9744c45a5fb7856d026200dc6fe3}
        - {url: *days, name: europarl-en-fr/ep-00-06-15.xml, sha256: faa620a812a875fcb9a0674c6e4772da2c0deae560f146faf0411796586aa73c}
        - {url: *days, name: europarl-en-fr/ep-00-06-16.xml, sha256: e73aad7b148fac1c0d392d365534bcc6c159e36672376532125877f39fdab176}
        - {url: *days, name: europarl-en-fr/ep-00-07-03.xml, sha256: 1b7cab1f1e10d5a68ad9dd4d8f6b783190bcd1818872d0a698ec940654068cd4}
        - {url: *days, name: europarl-en-fr/ep-00-07-04.xml, sha256: e444ac69be43bcd0ae50788fc78a71d331bb63532de5b0269537cf740886db73}
        - {url: *days, name: europarl-en-fr/ep-00-07-05.xml, sha256: 45402e6b6b7193fe5b9ecca3b871bd9e940ed8c5a8f7f164abe027c637e7cb1f}
        - {url: *days, name: europarl-en-fr/ep-00-07-06.xml, sha256: 0c6bedc80007c4e959c167bf5719f0875d2f089351fca1766ede6c6c6cf0be98}
        - {url: *days, name: europarl-en-fr/ep-00-07-07.xml, sha256: e9fde558ae810db107db6e9ea3c6e6545fdde3b8159df93a9aecaebc46ba0984}
        - {url: *days, name: europarl-en-fr/ep-00-09-04.xml, sha256: e439df8e94f64891b04aad89428bcc57ccf1943d6bbcee9f1d891338660e256b}
        - {url: *days, name: europarl-en-fr/ep-00-09-05.xml, sha256: 563ac5c3b6b1e4f622ea5489ed5c52e5954bcd77cf9fb5260537b645ee7ce14a}
        - {url: *days, name: europarl-en-fr/ep-00-09-06.xml, sha256: 772527aeedae81a4e3b4f0191a8b346eec5ff1b803cf6bbfa755646cc42e8beb}
        - {url: *days, name: europarl-en-fr/ep-00-09-07.xml, sha256: 6a0330ba02bcf674820ec09d33a009a440f197551359b57896490635a8722ed7}
        - {url: *days, name: europarl-en-fr/ep-00-09-08.xml, sha256: f54bf09072a08ff6e7ab866714545046e6c3cd503c27719929a8cdb788f88895}
        - {url: *days, name: europarl-en-fr/ep-00-09-20.xml, sha256: a7c02555094da460af97b3cb340f8977834621e3daa9062d1067b54d6b37ece5}
        - {url: *days, name: europarl-en-fr/ep-00-09-21.xml, sha256: ebda5aec47834938c66915f1d7ad1b1454a549b22b643c686d026f1594f266af}
        - {url: *days, name: europarl-en-fr/ep-00-10-02.xml, sha256: fd341e7bb872d46c1cb9e6b95dabdaa949cb5a076568fa7d85ae7e5b7add23a7}
        - {url: *days, name: europarl-en-fr/ep-00-10-03.xml, sha256: 7f10b05fdc9e1a6185cd275eedc2ca47f2f051f8a96dae1adc7343dbfbfdceb2}
        - {url: *days, name: europarl-en-fr/ep-00-10-04.xml, sha256: 1ba9b4030dbbe14bed0ae1c3a5cea8683ce237f65f8986b7c6a8144d1bdf6c22}
        - {url: *days, name: europarl-en-fr/ep-00-10-05.xml, sha256: 3f9773ca7c53d9090dac3cf5429151d6f92c843e0d98aa7dc79f41e5a71a3ddb}
        - {url: *days, name: europarl-en-fr/ep-00-10-06.xml, sha256: 6dedd507ebdf29a641341d3c103362df2e1f64f6b022488876ba1301499b6185}
        - {url: *days, name: europarl-en-fr/ep-00-10-23.xml, sha256: 720c0c8d1c86cbf2535a1bc33ec0a4fd16a9b6f654792f6ec8a867670771de16}
        - {url: *days, name: europarl-en-fr/ep-00-10-24.xml, sha256: 883d9a838df73219ff9cd9cd80dcc5e65f784222d558cea4e85773ce3ed1998b}
        - {url: *days, name: europarl-en-fr/ep-00-10-25.xml, sha256: 610936ba45e3319f20d03f7ae77f0a981a7c41604677e82cdce76e0b3b2e523c}
        - {url: *days, name: europarl-en-fr/ep-00-10-26.xml, sha256: 02321fc707757f110bedea5d2bded0b93fb786ab06d91371b3d5f63530b28871}
        - {url: *days, name: europarl-en-fr/ep-00-10-27.xml, sha256: 74e56a5903bbffa5f06ee279a36b69a392dcf0d3e853e4de1a55e0ab2f80210c}
        - {url: *days, name: europarl-en-fr/ep-00-11-13.xml, sha256: 3ebfa4f13fc56b7ba938d74f8115c1b0ae84238730c871f3fc93578ff7905ca5}
        - {url: *days, name: europarl-en-fr/ep-00-11-14.xml, sha256: 6b93adff013defe85f16b58651d51a7f89929607b75fde4687eb7ad879dcde68}
        - {url: *days, name: europarl-en-fr/ep-00-11-15.xml, sha256: afacd0770ddb54b38ab8f01f520c74e4f05f8cd3e459f29f2ff7675e02a0142f}
        - {url: *days, name: europarl-en-fr/ep-00-11-16.xml, sha256: df673db65c9bc972f5bb7ec5be8e5e7ed5b61f8938d37123be3ee67ebc47d79e}
        - {url: *days, name: europarl-en-fr/ep-00-11-17.xml, sha256: 904d3f32ba7698c7515ae7fd6104bc2e4d3ccb40affcf2afdc20aed422e76ba3}
        - {url: *days, name: europarl-en-fr/ep-00-11-29.xml, sha256: 93ef05b12ac305f09e719d58c06cfe9e37b7b2cb58aa109657d23f6b9c41f33f}
        - {url: *days, name: europarl-en-fr/ep-00-11-30.xml, sha256: f05029191f1e9cd6002c9eb6d18f30a7601c08ae2c403f5303486a41bff453d3}
        - {url: *days, name: europarl-en-fr/ep-00-12-11.xml, sha256: 6e4ce85b33fb8585dbaab203bb50a8be17f226a13d27c1e1aa08bf7e8268d727}
        - {url: *days, name: europarl-en-fr/ep-00-12-12.xml, sha256: 2e2e0205893566ac93d4dcf68ef0fc04baf8fadda5b489f30cf8f64a684b9b77}
        - {url: *days, name: europarl-en-fr/ep-00-12-13.xml, sha256: ac93fbd30a7b4c155356ce281a03ee89e1da31e5fd58053091b1b5dd94fa9ffa}
        - {url: *days, name: europarl-en-fr/ep-00-12-14.xml, sha256: d0f3235c12635e2134a2a86d83e0ea718b4524323b3ca054675032a6cfd03a6c}
        - {url: *days, name: europarl-en-fr/ep-00-12-15.xml, sha256: da00f006ac2f9d1a6efa1e6e8ab6b1294c896d5da4b1ab8d4f61f02867288d0f}
        - {url: *days, name: europarl-en-fr/ep-01-01-15.xml, sha256: 012c203c008391bb7a95aab4bd8908712801051631d2e9f3c67fc06deab519fb}
        - {url: *days, name: europarl-en-fr/ep-01-01-16.xml, sha256: 58bc5b5bed283c4b4e7850c9bbfb992892992b3103c24c4f1601032250f3c69c}
        - {url: *days, name: europarl-en-fr/ep-01-01-17.xml, sha256: 0e5f46d02ad6669eae9f910d2815d338646291662481df61614cb3d37abf883a}
        - {url: *days, name: europarl-en-fr/ep-01-01-18.xml, sha256: a9843426e56547b624a79d0f99da0d38f52cf5b802e129463fd750059bdd4c13}
        - {url: *days, name: europarl-en-fr/ep-01-01-31.xml, sha256: 9177771c5bf67fd71f14edd4bddac521003b71a93bc7c38e21cc64cfcd0c5a97}
        - {url: *days, name: europarl-en-fr/ep-01-02-01.xml, sha256: 066b2d5c89766fa70318863ae59295ed3a1797cfa5647537e5118127e771ac6a}
        - {url: *days, name: europarl-en-fr/ep-01-02-12.xml, sha256: 6d1489c4e6864670e93f5aa0042686596b497ee4a1fe5c57728c5f898a3a72db}
        - {url: *days, name: europarl-en-fr/ep-01-02-13.xml, sha256: 6103e0c1c1a288861b6094f61c583888f05944ba83a414a0b4485351d73e2260}
        - {url: *days, name: europarl-en-fr/ep-01-02-14.xml, sha256: 0843a145caff9c18f04995fe37b3c44521728c3eb9287e08f2d61480f7e84559}
        - {url: *days, name: europarl-en-fr/ep-01-02-15.xml, sha256: ee230263031cdffa8ab12f2af1f910278039898c33a9dfac63512964b5b03693}
        - {url: *days, name: europarl-en-fr/ep-01-02-28.xml, sha256: 85a0327da589c563d2d92be89c6841303046c9e18dcecaef7b4da1591f340e0d}
        - {url: *days, name: europarl-en-fr/ep-01-03-01.xml, sha256: 94cec701984979da003fda459301cf67a6fea9bf70f6f8df76dce6f1953b7117}
        - {url: *days, name: europarl-en-fr/ep-01-03-12.xml, sha256: 5dba53213a44102ffd028fce48b3387b6a4a504731ae179a17527171da973255}
        - {url: *days, name: europarl-en-fr/ep-01-03-13.xml, sha256: ed34aecf48e1cb8fcd8936fc2c7a85703de6c7e997fd943857f877affa9303e8}
        - {url: *days, name: europarl-en-fr/ep-01-03-14.xml, sha256: 9d206e069dab30082f350a7bfa8fd6a4a74fa43b6a7ba445a0f3b1b0134b5c56}
        - {url: *days, name: europarl-en-fr/ep-01-03-15.xml, sha256: 1e712f6b485fb3c290777ec8b01efc9a09aaac8f1f221bf2abcf8cb12a559d65}
        - {url: *days, name: europarl-en-fr/ep-01-04-02.xml, sha256: 9b943159d2c68636fff4467660a289c052e33c3f2ed26c9f472200a4dc2b6b89}
        - {url: *days, name: europarl-en-fr/ep-01-04-03.xml, sha256: c2c08f5f8dc055d7c16264422c1f50e395d2320968748bcbf02474aadc9c082a}
        - {url: *days, name: europarl-en-fr/ep-01-04-04.xml, sha256: e1cbd0dce91b7a216d0a0d2d06d776ccba5d939fb71188ced3596676c78aaf45}
        - {url: *days, name: europarl-en-fr/ep-01-04-05.xml, sha256: f83b302459c4a316f54d198324e8a775f1bfb86b3101fe1797b858ae44025a3b}
        - {url: *days, name: europarl-en-fr/ep-01-05-02.xml, sha256: a4a4425052d2dcc4fbe427b0c17dfc6db1adeb05556ca4a0715103f9e84498db}
        - {url: *days, name: europarl-en-fr/ep-01-05-03.xml, sha256: ed95712425bfdac3113bad3075067c01a7630655616e8049eb6a36c4de0e2877}
        - {url: *days, name: europarl-en-fr/ep-01-05-14.xml, sha256: d2b6207fb56341d178c994037067cfdb65eba637f8ca0f9ede4d122887c3d5b2}
        - {url: *days, name: europarl-en-fr/ep-01-05-16.xml, sha256: 28e6595e20947e67551bd3f06160308519c5c0883d200b79a7c58a76c64f4942}
        - {url: *days, name: europarl-en-fr/ep-01-05-17.xml, sha256: 9581cb23761594e17690266ee16a35a58a6a46c96dcac8a1c0b1470fe10caa10}
        - {url: *days, name: europarl-en-fr/ep-01-05-30.xml, sha256: a9617cab3216c284f9111331abbeb1aa0e479e6a00ec9af89fae784556d1cf39}
        - {url: *days, name: europarl-en-fr/ep-01-05-31.xml, sha256: 89f497a083bbbfd165c5503a3a694405556c9bf6ba4b0f14c778960fb1178e41}
        - {url: *days, name: europarl-en-fr/ep-01-06-11.xml, sha256: 532c98dc0d3bdb52116e68a8c83067cdf74fc77df9d40cc7bc42fba946c2fd88}
    valid:
      format: concodisco
      files:
        - {url: *days, name: europarl-en-fr/ep-01-06-12.xml, sha256: 19e02bcd73966d1ff761d2f164279740fba2cdd92e8b712c80d632edf508a571}
    test:
      format: concodisco
      files:
        - {url: *days, name: europarl-en-fr/ep-01-06-13.xml, sha256: 805f9891b25b144450cfab27876373ab4f123ba562fe8bf35a7e3cc8470dbde2}
        - {url: *days, name: europarl-en-fr/ep-01-06-14.xml, sha256: 7b6699aa7e70181d90852db29c0b390697e9877af22edee89c65ad690244ddcb}
    suites:
      anaphora:
        files:
          - url: &bawden https://raw.githubusercontent.com/rbawden/discourse-mt-test-sets/13d88cee7cfca92d3d5ae2b471b04c62795baac3/test-sets/
            name: discevalmt/anaphora.json
            sha256: e4d540462b3181a32e3b34b4f63c52b38dca2944f1a5e8905e9681979e03b769
      lexical-choice:
        files:
          - url: *bawden
            name: discevalmt/lexical-choice.json
            sha256: 111dcb231ad9fce78fe83d41278fcc980fe4dab8385f91d96d73d04842b2a7c4
