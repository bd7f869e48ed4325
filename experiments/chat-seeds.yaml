# The dialogues and settings of `chat`, with three seeds.
corpora:
  # BConTrasT (Farajian et al. 2020), CC BY-SA 4.0.
  chat-en-de:
    train:
      format: bcontrast
      files:
        - url: &bcontrast https://raw.githubusercontent.com/Unbabel/BConTrasT/96f33050c704eea1c10da6e8effcfb5495539e74/
          name: bcontrast/train.json
          sha256: 9bfef7e7f7cf4f80dd766ed1396e80e5b3535b71bc8052e0b9adcbf753f40a4d
    valid:
      format: bcontrast
      files:
        - url: *bcontrast
          name: bcontrast/dev.json
          sha256: b4b001dd093b5b1719d83bd2b6ad367bb7ed2c2793feb4ce751c3d1ff4485f72
    test:
      format: bcontrast
      files:
        - url: *bcontrast
          name: bcontrast/test1_corpus-with_gold_references.json
          sha256: fc07d22a8fee7172539e8cb3f83bee7eb0ebc949d0d4abae11e0791ff0c2f2a8
    suites:
      contrapro:
        files:
          - url: &contrapro https://raw.githubusercontent.com/BennoKrojer/ContraCAT/c8b1f6a266ff9ae7074057cfc2391f91e126fa7c/data/adversarial_ContraPro/
            name: contrapro/en.txt
            sha256: 4368770f957e59bc146fa00bd806fec91baa0358544571d02bebfbe61b8f7b20
          - url: *contrapro
            name: contrapro/de.txt
            sha256: f94f6e30317c1fa1c4fd1183bd7bae71b26a387a1fcb57c7be446eb8ea6d1cf0
          - url: *contrapro
            name: contrapro/sentence_groups.txt
            sha256: b1a24df85ed6fdcba5bc461e1df7ca0fe2bcd0b7cfdcb884112ba4e7482b8c0d

systems: [base-sent, base-doc, trans-coref, trans-coref-rr]
metrics: [bleu, chrf]
seeds: [1, 2, 3]

subwords: {merges: 2750}
window: {size: 4, stride: 4, max_tokens: 256, sentence_aware: true}
annotation: {annotator: rules, scope: window}
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 384
  dropout: 0.15
  norm: pre
  tie_embeddings: all
coreference: {alpha: 1, hidden: 64}

warm_start: &training
  updates: 3000
  batch_tokens: 1200
  learning_rate: 4e-3
  warmup: 300
  schedule: linear
  weight_decay: 0.05
  clip_norm: 1
  validate_every: 300
training:
  <<: *training
  updates: 300
  learning_rate: 1e-3
  warmup: 30
decoding: {mode: prefix}

# Read only if `annotation.annotator` is changed to `s2e`, which is then trained on OntoGUM (Zhu,
# Pradhan and Zeldes 2021; annotations CC BY 4.0): those of its train and dev documents that are not
# from Reddit. That needs the extra `s2e` and roberta-base.
s2e:
  train:
    - url: &gum https://raw.githubusercontent.com/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/coref/ontogum/conll/
      name: ontogum/conll/GUM_academic_art.conll
      sha256: 1a5fc8ceaad3a85c7d37c77c88df9fc1f8d1a0270594c243080ee925f63f2441
    - {url: *gum, name: ontogum/conll/GUM_academic_census.conll, sha256: efae761ac7cc281be029115a8c81878463d496343816549ca23fbb29e9ab39a2}
    - {url: *gum, name: ontogum/conll/GUM_academic_economics.conll, sha256: f9fe2e4284b7cb08c6c64e472585e01ec4ac46fdd1799d52ce0a36cec248ee8f}
    - {url: *gum, name: ontogum/conll/GUM_academic_enjambment.conll, sha256: d02d54bc8659bb7840ab797c541f2fbf0c0ada90f6a5e7a0ef31bd5162cb98f4}
    - {url: *gum, name: ontogum/conll/GUM_academic_epistemic.conll, sha256: 23e5709806d26ab3d1f3134edacc8d3a52da1a6deb56d134cdd80bb357c7f3c3}
    - {url: *gum, name: ontogum/conll/GUM_academic_games.conll, sha256: bbacd1d6c99c6ba20c764796feb11c43c2b68f7b2c65252d226fd050bfff80d6}
    - {url: *gum, name: ontogum/conll/GUM_academic_huh.conll, sha256: ec34e88994b900c42fc0532275cd3ea5ca953acdba6c76171a5ebf4762062a07}
    - {url: *gum, name: ontogum/conll/GUM_academic_implicature.conll, sha256: 70834aac723b3e7807d781913d0aeb23138bd758409fdedb71f065c8067450ad}
    - {url: *gum, name: ontogum/conll/GUM_academic_lighting.conll, sha256: 8d8b74bdc6eaee58d59eb1c54a48ae3019548ffea113298583ad3b332c3b3b36}
    - {url: *gum, name: ontogum/conll/GUM_academic_mutation.conll, sha256: 11bf7eea6c2bd842382d941056c2c23199373f83a7c1370f0e2f92057e1151b8}
    - {url: *gum, name: ontogum/conll/GUM_academic_replication.conll, sha256: 8d88c2f0c20363385b8f3198a31b38192e476741b56da587ffdeec930fbcd405}
    - {url: *gum, name: ontogum/conll/GUM_academic_salinity.conll, sha256: 7757f7cf44447906148618a3113eeece7096cf0094586e1ff5af9e7d4d1e792c}
    - {url: *gum, name: ontogum/conll/GUM_academic_theropod.conll, sha256: c534ce90a720a7c16dd47648c7abe80b46c3aa6bebe40f3103b698620eaf894b}
    - {url: *gum, name: ontogum/conll/GUM_academic_thrones.conll, sha256: 61aa00df17083bf4bd6f1a7318ef68178760298042bbc12bfbcf61a9c7f5d8bf}
    - {url: *gum, name: ontogum/conll/GUM_bio_bernoulli.conll, sha256: dab8c00903379b78ec5876c6fedb7364260ca3ccd89c932805f06e350b5e939b}
    - {url: *gum, name: ontogum/conll/GUM_bio_chao.conll, sha256: 3fddcc4414c74c5848ea80768bda39a381c7431ba0f9899c06e627a26d5c6d63}
    - {url: *gum, name: ontogum/conll/GUM_bio_enfant.conll, sha256: c1edebfd0cf1fa9d9d3acb4359b0b81bc58bd0b25704479cd1c41e5c162b9a9c}
    - {url: *gum, name: ontogum/conll/GUM_bio_fillmore.conll, sha256: a80210f33e6916924aa1e6e9d7909f2a26e921d8d19ca5dd11e001573b1abb0a}
    - {url: *gum, name: ontogum/conll/GUM_bio_galois.conll, sha256: d08516c261e033b3360023e94758e4ccd3e4635545512ff754d0976d46e2db8e}
    - {url: *gum, name: ontogum/conll/GUM_bio_goode.conll, sha256: 117d084caa6ecac443203cd7db5cee6adafe2f29894eae6d06663db6cf80e281}
    - {url: *gum, name: ontogum/conll/GUM_bio_gordon.conll, sha256: 330a55e7da273d22f5dd7cd1719d9da76542e542d0a75dd825052b8d89f4ac19}
    - {url: *gum, name: ontogum/conll/GUM_bio_hadid.conll, sha256: 63208bbac888fff272f54a48b8ea330b515d4a0f68a8d78db1152d6f0567166e}
    - {url: *gum, name: ontogum/conll/GUM_bio_higuchi.conll, sha256: e25ead1eb5d2ec68bf793ecab1c29737f3f6d497063f97b72ed727fd1e34a734}
    - {url: *gum, name: ontogum/conll/GUM_bio_holt.conll, sha256: f86da347e62468aef52f7099be3b9d098e620d3a1b90ec18ea941255b3c34e03}
    - {url: *gum, name: ontogum/conll/GUM_bio_jerome.conll, sha256: 5bbcf1d68093b60be12aa1d717ee10ab9dce25ff3e636849807b6d230c48203f}
    - {url: *gum, name: ontogum/conll/GUM_bio_marbles.conll, sha256: d8d2096d219e3e3b3471387110859f95639d9bce6c04ca34d52f18c3f786a8b1}
    - {url: *gum, name: ontogum/conll/GUM_bio_moreau.conll, sha256: 8d39b156f30287d1ea3416659f6b227ae0e053159ea13b8fc136445142e37fe3}
    - {url: *gum, name: ontogum/conll/GUM_bio_nida.conll, sha256: ebd8418b536f4944f5ee326c48867f18d0e243f5f3126ed24c32918294a902df}
    - {url: *gum, name: ontogum/conll/GUM_bio_padalecki.conll, sha256: 8d5c0976dabfb1a02b5216adc7a0a7a10c59174861910199006763dba3d64e05}
    - {url: *gum, name: ontogum/conll/GUM_bio_theodorus.conll, sha256: 15b14e9ef649da62d370af6f6360a41673c3638b1960af1d2cca11c61d00941d}
    - {url: *gum, name: ontogum/conll/GUM_conversation_artist.conll, sha256: 3a1fc6a5704930152852eefc90943d1f6e2f7e6c1fe7fc0f7c616afb3d2bec92}
    - {url: *gum, name: ontogum/conll/GUM_conversation_atoms.conll, sha256: 9746a9900ec8f672b1987f1ec264264c2163c3c4de94de396637669590a34d9b}
    - {url: *gum, name: ontogum/conll/GUM_conversation_blacksmithing.conll, sha256: 1d4084990735acdd7c6f4943ffaafafd5afea184a21549c8cea60173aef9d5f4}
    - {url: *gum, name: ontogum/conll/GUM_conversation_christmas.conll, sha256: 9a548862289e9e3e906e66d001c67c79d3f2561ddf80a280319f4722db790460}
    - {url: *gum, name: ontogum/conll/GUM_conversation_erasmus.conll, sha256: 1be49c7b4ad34d42416a4078ee2d9709e3f49ac125535ab0cac16b56aa246077}
    - {url: *gum, name: ontogum/conll/GUM_conversation_family.conll, sha256: 8ad9facbe0f4df092aae400498a1a0757b7960a9523000384bc1b5c284965d48}
    - {url: *gum, name: ontogum/conll/GUM_conversation_gossip.conll, sha256: 87e9fa4519c06471e1c09686af90d69824ecc05a9c41c7885c3391a8c13c9c7f}
    - {url: *gum, name: ontogum/conll/GUM_conversation_scientist.conll, sha256: e374e9bb74f2ed14b9938d225a74c2f86e2d5bc898d511bdf45f8293a3dbd49e}
    - {url: *gum, name: ontogum/conll/GUM_conversation_toys.conll, sha256: b18dba4f1baaa82c2cb44388f08ae979a579ab484dce1262d43f4a4594e96775}
    - {url: *gum, name: ontogum/conll/GUM_conversation_vet.conll, sha256: a69482d1327eb7ea1d7ea8f86c9d3e7c9b5b7dfbfb7e0e28e3a14ff43c7aab7b}
    - {url: *gum, name: ontogum/conll/GUM_conversation_zero.conll, sha256: d0e3df581d96b918963d3183ad5bc2c0c86b3cc36af8cd4b0840a488d0589d07}
    - {url: *gum, name: ontogum/conll/GUM_court_carpet.conll, sha256: fecba1f5e99315dd3a9e4bbf0c628201d73d009b0d8882df1e9f2663225316b8}
    - {url: *gum, name: ontogum/conll/GUM_court_equality.conll, sha256: 2d8a2da929c13d04494f5749aac1157a49aaebaf389de7572e4cd3344cc3a6d7}
    - {url: *gum, name: ontogum/conll/GUM_court_fire.conll, sha256: b31f4902230b9773870c6f22a3f28d433fb125df7cba170387b289da39c03497}
    - {url: *gum, name: ontogum/conll/GUM_court_prince.conll, sha256: 39eeda5f827ac37d257b7a3bc55660d157f14ccfc98dd1db3c8237a6ca52b9ff}
    - {url: *gum, name: ontogum/conll/GUM_court_property.conll, sha256: 8ae0c4dbb907c225a66a6abb5d1c2619716b95667df15cc401461057a3614a35}
    - {url: *gum, name: ontogum/conll/GUM_essay_distraction.conll, sha256: da6d80d1eeae88582ac0768ac2177c423bbbd4710a4d44fb602638a9979788e9}
    - {url: *gum, name: ontogum/conll/GUM_essay_dividends.conll, sha256: 193641713a70ae97dce4bef379b9ae0bbcc64c58b3ab517390e4d3bb419cd8bc}
    - {url: *gum, name: ontogum/conll/GUM_essay_food.conll, sha256: 41e289277344ba12038da255185ff91d6378fee388f556ae86eaafad922bc5ad}
    - {url: *gum, name: ontogum/conll/GUM_essay_ghost.conll, sha256: 28bdf2b73a842487f754bff8a7c6543eae76a6231277cb28c3834a742f8351c2}
    - {url: *gum, name: ontogum/conll/GUM_essay_sexlife.conll, sha256: 00bffa139ce7fc7cdffc97ef45d799abeb16bf7b229ad1aecca0340bd747d831}
    - {url: *gum, name: ontogum/conll/GUM_fiction_claus.conll, sha256: 183f6ab4a8427e884fecb0514a8085da1f66e3abdabceb045176974320b29260}
    - {url: *gum, name: ontogum/conll/GUM_fiction_error.conll, sha256: eaa0407751931180e3895f11cec6b6ab9b2f2c39c7e59db17e43dfcb71168173}
    - {url: *gum, name: ontogum/conll/GUM_fiction_frankenstein.conll, sha256: 6f4b58a6e527814d27c2fc98e6dee16d6c73dddd088c59bbb3a80028dbdb7b17}
    - {url: *gum, name: ontogum/conll/GUM_fiction_garden.conll, sha256: 92c9b8da406ff619d941bb7a5858b209c645f7905f507608c452f46ac4826bd3}
    - {url: *gum, name: ontogum/conll/GUM_fiction_giants.conll, sha256: bc187d7264fd8125b3caccb217eecb8fb726342fc9632d7a4f80affc866b8de4}
    - {url: *gum, name: ontogum/conll/GUM_fiction_honour.conll, sha256: 3166404ef9ae96a09cb5dcbfede7e442b8d4071496b523d169d388b38dcdf6dd}
    - {url: *gum, name: ontogum/conll/GUM_fiction_moon.conll, sha256: 550fb99ecff57bc3278f8156e457a61bb39dac274c5f5357bcbae9aaec7eaa2d}
    - {url: *gum, name: ontogum/conll/GUM_fiction_oversite.conll, sha256: c885e6e815a5bec4d97535ea7091edde110793ff13012ead888e4525e4ecbe10}
    - {url: *gum, name: ontogum/conll/GUM_fiction_pag.conll, sha256: 54f9a6c63dcec69a5879eac78879c0f1d86f7bd696a92001b7b112398ebd365b}
    - {url: *gum, name: ontogum/conll/GUM_fiction_pixies.conll, sha256: 3d3f39f2911ba24495a36eabd63725794789fd4b55818c9d37b3ea9fe38bb869}
    - {url: *gum, name: ontogum/conll/GUM_fiction_rose.conll, sha256: 7d7c5b1b322ba5445c188670b63c35938086a1ea62a1e8f3808af0d34cbe5f1b}
    - {url: *gum, name: ontogum/conll/GUM_fiction_sneeze.conll, sha256: f96480af0550ca2f13fcbebd0143201ed4a958688833cfa4406217c7f399faac}
    - {url: *gum, name: ontogum/conll/GUM_fiction_time.conll, sha256: a76ebd3665882be73b6367d38dc10c5f886992179179fb71f325f2fe691b85da}
    - {url: *gum, name: ontogum/conll/GUM_fiction_veronique.conll, sha256: de522dbdbbdb7f8798c1a27711eed7f2687dced96b2a96e9a674a2251b12f4ae}
    - {url: *gum, name: ontogum/conll/GUM_fiction_wedding.conll, sha256: a1420f6258a18a8e6813936ee52dfa9cedcbdd47d421ff932d2b7def54b7d2b5}
    - {url: *gum, name: ontogum/conll/GUM_interview_ants.conll, sha256: 6fef0160ce626359cfada2a4ef5b8fd36a0e902aa242b1cc01a6160817501daa}
    - {url: *gum, name: ontogum/conll/GUM_interview_brotherhood.conll, sha256: bc92ce0aa1a67b7cb6538d3e0c71c8aace545d4f5a97bfbdbbf99110c2a7d2c8}
    - {url: *gum, name: ontogum/conll/GUM_interview_chomsky.conll, sha256: fd128b0d359c4f45a9b4513a81a9a9075e5baaa0176ddbc3962ae5968e3ee71c}
    - {url: *gum, name: ontogum/conll/GUM_interview_cocktail.conll, sha256: 11646f907524d9aedc9a913145ee884c035d247e5a279ec58dcd4f30ad487c1f}
    - {url: *gum, name: ontogum/conll/GUM_interview_daly.conll, sha256: 627bab07ee1212f901745a6333e03fcde337285d22cbd1249d7713781ef1f51f}
    - {url: *gum, name: ontogum/conll/GUM_interview_dungeon.conll, sha256: 67eaf5a69a32895950f27546fbde88300abbe00e6ad97c60c6e91e503b7a6ee1}
    - {url: *gum, name: ontogum/conll/GUM_interview_herrick.conll, sha256: 13c69d2d3be9974299b67c5fff9b477882a74d3cd6e2953382e49314fdd1ad93}
    - {url: *gum, name: ontogum/conll/GUM_interview_licen.conll, sha256: 880bef368086b2a391415e080bb8df636fa711877c13e45c0d7bf853385c501d}
    - {url: *gum, name: ontogum/conll/GUM_interview_mcguire.conll, sha256: b19c659f22e6fce92dbe60863ca92995420f92f78d42685a80f099a44d94c638}
    - {url: *gum, name: ontogum/conll/GUM_interview_mckenzie.conll, sha256: 77985bb8b2c4c5955ea6ce39340f354d65b3039ebe6ee3db2b8bc775582907b1}
    - {url: *gum, name: ontogum/conll/GUM_interview_messina.conll, sha256: 74ad8de479050890fc599d8eefb56a8cabce19464659848aca190da51c1a99f9}
    - {url: *gum, name: ontogum/conll/GUM_interview_onion.conll, sha256: 4ce2150eb8f01d17f68875332a4d59e23b6326efb7aa2c423aa6dc37cc97b7f1}
    - {url: *gum, name: ontogum/conll/GUM_interview_peres.conll, sha256: 7840c5d2be9fa4b2776be286c5df1b7e028bfb7d7f0d123db451fa2ec42ffd55}
    - {url: *gum, name: ontogum/conll/GUM_interview_shalev.conll, sha256: 2169eb5153193dc56a758efd19a381945302ddd1ade644598d452a68501c51f1}
    - {url: *gum, name: ontogum/conll/GUM_interview_stardust.conll, sha256: 3592a52bcbd8b2158a1d4f234e08c44aca8f7a618b2a64c302de03695206855d}
    - {url: *gum, name: ontogum/conll/GUM_letter_conference.conll, sha256: 588960976e8646668ebb6a7547f1f59ecb93cdb87317e273ebb1dd97e61d4dc9}
    - {url: *gum, name: ontogum/conll/GUM_letter_flood.conll, sha256: 97acca16c4d47736fb4b8b5e69f1a2820d9a65979c5576383cde79cd0f3582e1}
    - {url: *gum, name: ontogum/conll/GUM_letter_gorbachev.conll, sha256: f3cabbc7b24fde0c12f15dcbb76c603f1c75ee7292c1bace81bbbbf89ecc935e}
    - {url: *gum, name: ontogum/conll/GUM_letter_marcie.conll, sha256: 1bcc41876b0082ea5ec4177b81f3955e794afef48bda1d71e98a5b1b98fecc34}
    - {url: *gum, name: ontogum/conll/GUM_letter_marcie2.conll, sha256: d24fb7587f5f1d9e9f044e3de431dd9a037eeeb3fac32cba01f5d70d0caad007}
    - {url: *gum, name: ontogum/conll/GUM_letter_marcie3.conll, sha256: f4ea39e104771f3cd6bf9e247cd641fd0a3acf32b2fea12d14e1296ece6264a0}
    - {url: *gum, name: ontogum/conll/GUM_letter_roomers.conll, sha256: 482140608ba04020f0e937d9c4311126a4c4d876670ff5045842e307be01ab78}
    - {url: *gum, name: ontogum/conll/GUM_letter_zora.conll, sha256: 46654deed970207eeee2c4c88e570b48bb3321f93064426ebffd15610fe1f1ef}
    - {url: *gum, name: ontogum/conll/GUM_news_afghan.conll, sha256: 2d82f070a0f9110f9944e087819514f3ac9fce58ede7f6376a3c6f0dbe7a90b2}
    - {url: *gum, name: ontogum/conll/GUM_news_asylum.conll, sha256: 50696eaf2afdc628db435a1c0c0cbe0917e9e6dad90e64352f9ea58010ad1b9d}
    - {url: *gum, name: ontogum/conll/GUM_news_clock.conll, sha256: 0f0df6772e1e7714d703216e5283ecc94db79d813cedab39eba02fdbc0c52792}
    - {url: *gum, name: ontogum/conll/GUM_news_crane.conll, sha256: 63a30a58238a7ee6c6fe0952006365ebd9ae88a4e36bd20e32f01d1be3205438}
    - {url: *gum, name: ontogum/conll/GUM_news_defector.conll, sha256: 79a58cff77f628777c508e082f5edc5227f08da70116385993899e6edacf4280}
    - {url: *gum, name: ontogum/conll/GUM_news_election.conll, sha256: e48d99e23658e3c73e4e86ecc68cb0ff26d4a2d66220cfa27c522d9431d4dab4}
    - {url: *gum, name: ontogum/conll/GUM_news_expo.conll, sha256: 81a516aebe1b54cb0cc6d825a2b468236424e3f5360711e61db4702aa66388fc}
    - {url: *gum, name: ontogum/conll/GUM_news_flag.conll, sha256: 36b033294e1e5262c492b5c8d3710bf3b03087062271b02ceaa657edf35e48b7}
    - {url: *gum, name: ontogum/conll/GUM_news_hackers.conll, sha256: d02f00ded5fda8fd496794128acb293420844af761be34dd2de1e0956620f11f}
    - {url: *gum, name: ontogum/conll/GUM_news_ie9.conll, sha256: 67f84c7c70f3930c01711a66c39364d4d7196c7216a8e4e5c91c43b7b4723e17}
    - {url: *gum, name: ontogum/conll/GUM_news_imprisoned.conll, sha256: 2596b7ec2df837a8f1a0353e11ca520b151aa9f39c1c7c1ba511c83a04e8af97}
    - {url: *gum, name: ontogum/conll/GUM_news_korea.conll, sha256: cc5e2568004f8d1ac6bdcd823818e55b869dbdb6047ab6fe1a9fda4840dad4c5}
    - {url: *gum, name: ontogum/conll/GUM_news_lanterns.conll, sha256: 5501c54b293954f3dc0a7b694ba5d6c68690b654275a30c420833c6ad1f556d4}
    - {url: *gum, name: ontogum/conll/GUM_news_questionnaire.conll, sha256: 261d8577d8c7afbc01f3c380a8939bb1eac21ec70435511eec40bd8f6f8e2f8c}
    - {url: *gum, name: ontogum/conll/GUM_news_soccer.conll, sha256: 994b9787535c7b6fac8dd0977c2ccd75e3dbe3e49549f608553cbc3f009a1c4c}
    - {url: *gum, name: ontogum/conll/GUM_news_stampede.conll, sha256: d70479a77b6629a6739879e466151b81baba169d23b6e4131082d5395680e6aa}
    - {url: *gum, name: ontogum/conll/GUM_news_taxes.conll, sha256: 3da41efeadbb23a9ad274acd5435ca3f5ffdd9829c1e32a3881317633751c041}
    - {url: *gum, name: ontogum/conll/GUM_news_warhol.conll, sha256: 205094373194e1499a453527d0dce1171049d072c5da377f0f8dfca52661376c}
    - {url: *gum, name: ontogum/conll/GUM_news_warming.conll, sha256: a0a1815fde51c7ed0929536e8ee522b31f919d21b1743c8c9e20d364e9244163}
    - {url: *gum, name: ontogum/conll/GUM_news_worship.conll, sha256: 1c58c12d582f23984eda94255d4a433c2b7cc7968a8ac9d0a939cf40baac54e4}
    - {url: *gum, name: ontogum/conll/GUM_podcast_addiction.conll, sha256: 30799f0664cd7e9b3237eb38fc281c95b35c7c21f069b645b7314c53aca2668d}
    - {url: *gum, name: ontogum/conll/GUM_podcast_brave.conll, sha256: 2101e476e59a3d45836d22f83f5baf873dc430d69ce9ee0b51326002b4f41b3a}
    - {url: *gum, name: ontogum/conll/GUM_podcast_collaboration.conll, sha256: c7be98fd3d72e98e2788feaad0bced09b8a412bcbc92907d4d2e203fad683511}
    - {url: *gum, name: ontogum/conll/GUM_podcast_llms.conll, sha256: ec30c5fe3f442e02f62753b39648d54f0092fac938023f9b18e1e446c75290c6}
    - {url: *gum, name: ontogum/conll/GUM_podcast_movie.conll, sha256: 075ca7f8ab6143522dfb77d1c4b31397812678e472481e17370a6d4c5ba8d4e9}
    - {url: *gum, name: ontogum/conll/GUM_podcast_pandemic.conll, sha256: e21df0a53ee94904ba56cafa4ed7247ec74878d26bad308ea445dcf332471e75}
    - {url: *gum, name: ontogum/conll/GUM_speech_albania.conll, sha256: 3a191c015f1aa8fcbcf4e4a127b56210adfa721516b5105204866eee6408e36c}
    - {url: *gum, name: ontogum/conll/GUM_speech_data.conll, sha256: 058cea55599f3f49d96e66f23be4bc62d9070d2dd421f9ea7b669d1e5b94a0cb}
    - {url: *gum, name: ontogum/conll/GUM_speech_destiny.conll, sha256: a6de46817da9dcb4397e6ab6192412084ddd73bd3074032e505bf50afc493117}
    - {url: *gum, name: ontogum/conll/GUM_speech_floyd.conll, sha256: 8196e44dcdb7b14c5cf2e2fc912ae6fb180443e4b45a32dc94e6b86b8defb17d}
    - {url: *gum, name: ontogum/conll/GUM_speech_humanitarian.conll, sha256: 6d3c038760520c2eabb2204088c26d91ef1311367f56b79a13a95e70d843c281}
    - {url: *gum, name: ontogum/conll/GUM_speech_maiden.conll, sha256: 722077e78e141ce47e3f8e6fc95a6bf8f73713ed44a8d243dff6bf6df088fa9e}
    - {url: *gum, name: ontogum/conll/GUM_speech_nixon.conll, sha256: 7d7ede86c2dce984e35989d89099e40d0ae034977fd866afc9cd452b318fde75}
    - {url: *gum, name: ontogum/conll/GUM_speech_remarks.conll, sha256: ba59d45fe4b8b89ed1a65b03b264a408ebf45dce19884aa5c3e947e3b165796a}
    - {url: *gum, name: ontogum/conll/GUM_speech_school.conll, sha256: 7a41de822191fd946e09c1806663aec4a4a35d64d4b5f9489373a9f1a8ef66a3}
    - {url: *gum, name: ontogum/conll/GUM_speech_telescope.conll, sha256: e8cefef6b332b579a6d93b7650b5908687dac133d2d2b8f39f91d8e5cce433b9}
    - {url: *gum, name: ontogum/conll/GUM_speech_trump.conll, sha256: 8e5e284d1be36bfe6923c6ec939e1207a092961a11addb506bc5f0425f241ce0}
    - {url: *gum, name: ontogum/conll/GUM_textbook_alamo.conll, sha256: 7e0e66b69c50f1fcfb31963ed4358012c8f38e4e13411719b3cc4cfd8b6c575c}
    - {url: *gum, name: ontogum/conll/GUM_textbook_anthropology.conll, sha256: 30095225c66c152cbd65ceac988ce8b8654519b2651f07a83695b9c4f8fb9b4e}
    - {url: *gum, name: ontogum/conll/GUM_textbook_artwork.conll, sha256: 79c83886495ec19dc5ad5d04dbcbc140d6c921df29a03351e183ccd09ad5338d}
    - {url: *gum, name: ontogum/conll/GUM_textbook_cognition.conll, sha256: 3057bc93e340091c5bcff9e2bde24e71cdebfa3dd45cb57567a98ac6dcd83b81}
    - {url: *gum, name: ontogum/conll/GUM_textbook_entrepreneurship.conll, sha256: e7f2f499032995a8619b457f5059157235957d581d5b6aa235f7e675ea8d5910}
    - {url: *gum, name: ontogum/conll/GUM_textbook_evoethics.conll, sha256: fcec8f80f0946a543c5f552fb82dd6615511fdcd60ce83718d9c4deb17dfa209}
    - {url: *gum, name: ontogum/conll/GUM_textbook_grit.conll, sha256: 3aac60c9e781122f6854cef1dfa322d6fdcee1014bbf0b7141befa57ca396b27}
    - {url: *gum, name: ontogum/conll/GUM_textbook_history.conll, sha256: cb9ee810fe184eadb98f0fd102120284bd0ec5d1dab23c6ca32c564c0daf2744}
    - {url: *gum, name: ontogum/conll/GUM_textbook_sociology.conll, sha256: d5742f7c1a63cbef386603a5ca66823fa9ad00683524d74a8a73027d43363e92}
    - {url: *gum, name: ontogum/conll/GUM_textbook_spacetime.conll, sha256: 2a7b37af966deefa1c785f59c1a3c953ddfd4a97a72a623ba9bcc9ac6d5f647a}
    - {url: *gum, name: ontogum/conll/GUM_textbook_stats.conll, sha256: d91faed0e9cb039d79f81d2cbfdc6f5fca71d1aa48771587aaa90188ae07374c}
    - {url: *gum, name: ontogum/conll/GUM_vlog_appearance.conll, sha256: f9f33eea5d6b26e5b043bb63a6a12de31f10189fcd9d20fcd68534e58396a484}
    - {url: *gum, name: ontogum/conll/GUM_vlog_college.conll, sha256: f04625c80be352903407644cb90b67652c8d4d0b79b1c7246ace13e57d3a85c7}
    - {url: *gum, name: ontogum/conll/GUM_vlog_covid.conll, sha256: b4697cb3e646e95d023019ff7d31be73959c348a5b2570a0081945b7aa8aa178}
    - {url: *gum, name: ontogum/conll/GUM_vlog_exams.conll, sha256: e556c88aff28d6fe9c7c8fc4f087217e3c228b20353c668629054831d9dfac58}
    - {url: *gum, name: ontogum/conll/GUM_vlog_hair.conll, sha256: 42541e0312ddffba1bf913d55112f3254974c118316388d9525601e45723ac21}
    - {url: *gum, name: ontogum/conll/GUM_vlog_hiking.conll, sha256: 92f1eba67e51a8f479ca9d1f4133ca45551fd3abcf81bc40951b54d3b11d9013}
    - {url: *gum, name: ontogum/conll/GUM_vlog_lipstick.conll, sha256: 1e4807f22ae3fe3ba795a4cd9f822c6b5d30f028001b6dacccdba4b44c611083}
    - {url: *gum, name: ontogum/conll/GUM_vlog_mermaid.conll, sha256: 2da900841d91f1ac2ab0413b667a508f9bd50d64693dee14d0efa14c5f9af7ae}
    - {url: *gum, name: ontogum/conll/GUM_vlog_pizzeria.conll, sha256: e340e79eca589fb8d0a7500c40f79bf76a4ea246c7eba8d525774c6417fb43e2}
    - {url: *gum, name: ontogum/conll/GUM_vlog_pregnant.conll, sha256: 90498e815a528e67b19573c8dcc0414ecc82ef7ab22c83501e5717a457e29b4d}
    - {url: *gum, name: ontogum/conll/GUM_vlog_wine.conll, sha256: 439623a61550524b7129a7212d4bd62962f893ff76b080cca436223ce2cfb077}
    - {url: *gum, name: ontogum/conll/GUM_voyage_chatham.conll, sha256: 8326321ea67eba93b3b7dcbdc403522cf86695afb597243cad8a67e743fd03d7}
    - {url: *gum, name: ontogum/conll/GUM_voyage_cleveland.conll, sha256: 69d759488b15c1cdbd45727bfd38fb3a4a212c862b190140e3acb79740f0d266}
    - {url: *gum, name: ontogum/conll/GUM_voyage_cuba.conll, sha256: e1749181ed40651d1084e359dccb59a71298275ad91ee463ef999f506af28354}
    - {url: *gum, name: ontogum/conll/GUM_voyage_fortlee.conll, sha256: 40896ddea9ae4ee65782930e19e813b19faac030069ebc38b0ecace4efcb1e49}
    - {url: *gum, name: ontogum/conll/GUM_voyage_guadeloupe.conll, sha256: 88edcd1e822b6ee34042f64b67719ef04df70bf8a2e1d03bc1499af217a7beac}
    - {url: *gum, name: ontogum/conll/GUM_voyage_isfahan.conll, sha256: b1044478384ec6455c61dbc91fa2d099e33b728d5db6277e5b7e8eae5a6afec3}
    - {url: *gum, name: ontogum/conll/GUM_voyage_lodz.conll, sha256: 8b039f567bec66f39d8692257f070a0de973b26fa4f2f2b18410bd4960d74f42}
    - {url: *gum, name: ontogum/conll/GUM_voyage_merida.conll, sha256: bb013d7a1ac271e291c51f4e3c20fc589b8b01ebb2968a20433a0ff82fe1dacf}
    - {url: *gum, name: ontogum/conll/GUM_voyage_phoenix.conll, sha256: 4440335d635ba047a268500e08983f74e7868f88468ff21b3b944ba11b7b4be8}
    - {url: *gum, name: ontogum/conll/GUM_voyage_socotra.conll, sha256: b2c93a06e42fcf90249d6258da8c2304fd75c2c56c140f3239b84e061815e91a}
    - {url: *gum, name: ontogum/conll/GUM_voyage_sydfynske.conll, sha256: 6809389721e605abf44093ba3a6a12ef43b899b224264dc6a9621dfd9c030bb7}
    - {url: *gum, name: ontogum/conll/GUM_voyage_thailand.conll, sha256: 4e69ed85ba4f7e0a21cf4a1b02d1c7af02a0db8fcea42a0ca027b1e839de630d}
    - {url: *gum, name: ontogum/conll/GUM_voyage_tulsa.conll, sha256: 7821745787fbf505fc661e58245871aaff9340139235dceff514533f4a519247}
    - {url: *gum, name: ontogum/conll/GUM_voyage_york.conll, sha256: 525cf89530ac528ea7bff708c66d4de4638bfaffa7fa93c23cb20720e245872e}
    - {url: *gum, name: ontogum/conll/GUM_whow_arrogant.conll, sha256: 61d43265af1fa5e022e474797248bf3e1f744414c916eceea307b1d497314f66}
    - {url: *gum, name: ontogum/conll/GUM_whow_ballet.conll, sha256: e4016e0eae1eecf9da764355677df1cb826539797a93304329358dbaf167e433}
    - {url: *gum, name: ontogum/conll/GUM_whow_basil.conll, sha256: 8b71bfff7a99d50bb984352e248c66387b2b4eeaf3956102daec59c31ae132bc}
    - {url: *gum, name: ontogum/conll/GUM_whow_chicken.conll, sha256: 948b95867ad7196863cf3b9ed4d41e4b8557845f284b33b3217d41e54ae6ebab}
    - {url: *gum, name: ontogum/conll/GUM_whow_cupcakes.conll, sha256: 36455a681faec82d2454b9d2ce0410e173682fd1bc85b3f9dbdfaa2b3a601298}
    - {url: *gum, name: ontogum/conll/GUM_whow_elevator.conll, sha256: 5b7e8641bf739a6e330100edcf791b97625237f97894314e7819463cc8f0ae96}
    - {url: *gum, name: ontogum/conll/GUM_whow_flirt.conll, sha256: 00af2685b65963fcb136178a38d3f875b570884591da5836cc8859d3b2a770ff}
    - {url: *gum, name: ontogum/conll/GUM_whow_glowstick.conll, sha256: 69b5f867683aa11880bdacde7eee12e532058e2b4784a686aa730aa03fd0f054}
    - {url: *gum, name: ontogum/conll/GUM_whow_languages.conll, sha256: 878eef0b7a85e29721fd75ade14ddc52a44105569e84d1c1a445671fa5f77d1e}
    - {url: *gum, name: ontogum/conll/GUM_whow_packing.conll, sha256: 025e579fd2e52f355e4a1c1c6b3b7e522be8da56c4229d5eb08b39eb79f2b5db}
    - {url: *gum, name: ontogum/conll/GUM_whow_parachute.conll, sha256: 25ef020183ce81abf38e06f333a0b391c9d334bbdf598f8fbd8898324675d99c}
    - {url: *gum, name: ontogum/conll/GUM_whow_procrastinating.conll, sha256: e00a5653e3f2f65db91ae7a0d781ddce9a5bdbe599d39b9450e0c7f763974cec}
    - {url: *gum, name: ontogum/conll/GUM_whow_quidditch.conll, sha256: 12e888625b54fe651af9ff11113e82e628ae553a7b72baea16e75ee50dbf186c}
    - {url: *gum, name: ontogum/conll/GUM_whow_quinoa.conll, sha256: 2e254bbdf667f414371e28df4659ce659bd3946ba822d49a716a0df27d163223}
    - {url: *gum, name: ontogum/conll/GUM_whow_skittles.conll, sha256: 3fae9a1df818c6aa81ed3519ee4fc65bd36f008ee1f6144782ac736eea737d37}
  valid:
    - {url: *gum, name: ontogum/conll/GUM_academic_exposure.conll, sha256: 7652f96024f3906b56744e306848ae90aded62af68a477105767a22e660b6cf7}
    - {url: *gum, name: ontogum/conll/GUM_academic_librarians.conll, sha256: 639446a82fdcc796b593e976ab8e259b42391e8ca460e37b881e52657e43c7a7}
    - {url: *gum, name: ontogum/conll/GUM_bio_byron.conll, sha256: 739dbe5c706d95fea03fd0bb557612f3705c84e340616a7049fbc903b327170a}
    - {url: *gum, name: ontogum/conll/GUM_bio_emperor.conll, sha256: 4cf2338615609432617258c1882d58fee7a7cf771c4d72f3e3a8be3d57d71f4a}
    - {url: *gum, name: ontogum/conll/GUM_conversation_grounded.conll, sha256: 8ffdf1e8c7e5b202576d8eb67d5f00d386ac930dbfb130921932608d0e26a216}
    - {url: *gum, name: ontogum/conll/GUM_conversation_risk.conll, sha256: 03316445dbea89c7a9758b80a0e907ac6de006ec571c4baef83f02634af3fb14}
    - {url: *gum, name: ontogum/conll/GUM_court_loan.conll, sha256: 381a8f22dfbb121a265bba80692021162b34759c4cb5ed6e4db36f086222a7da}
    - {url: *gum, name: ontogum/conll/GUM_court_negligence.conll, sha256: 4ecc4b1e7b7abdfe03eedd8c5a6957bdec5f17d15fddadc0e1675016a639ddb7}
    - {url: *gum, name: ontogum/conll/GUM_essay_evolved.conll, sha256: 8f1eb29498eb0eb822ef8394c96860b80e330b421c9b487b12be9cec0dde7017}
    - {url: *gum, name: ontogum/conll/GUM_essay_tools.conll, sha256: 7745192af4ac9753f60aa59b68c8cc3d620d0a25334f7c85178b768967a18741}
    - {url: *gum, name: ontogum/conll/GUM_fiction_beast.conll, sha256: 7ff629f50e501abb4bc71f3b01cbb979cd9aea40a5da6067c4747dccc6950767}
    - {url: *gum, name: ontogum/conll/GUM_fiction_lunre.conll, sha256: 83d22a136a969c7f95a2b833cf54732181cc1f29718d42ac14be491bda47338a}
    - {url: *gum, name: ontogum/conll/GUM_interview_cyclone.conll, sha256: 7e0a42deab3f6dca26af69b68f70092f6cbc4cb9975f2b1eeec4a556e1ce350e}
    - {url: *gum, name: ontogum/conll/GUM_interview_gaming.conll, sha256: 3f635f798dbfd6ce0d964ec0d2aa1120d15632d9756ee0dabdedb716cfa24309}
    - {url: *gum, name: ontogum/conll/GUM_letter_arendt.conll, sha256: 979276d75863923d6dbf57d446da7e3aaf066e006cd4af5881c48167f0185cae}
    - {url: *gum, name: ontogum/conll/GUM_letter_wiki.conll, sha256: 87a419adce4891434277a867664e2ef44ea41b4a474149fac3f0c7c41a742fa9}
    - {url: *gum, name: ontogum/conll/GUM_news_homeopathic.conll, sha256: 7e4ffa1dc61c62455e496a06fc5a8ab46923ac9d05ac33c28e8bd18f4dfc177e}
    - {url: *gum, name: ontogum/conll/GUM_news_iodine.conll, sha256: 8d69ceba90adb68b32bef77dc5ec5368e768c666cab92ebcc144863077e45dbf}
    - {url: *gum, name: ontogum/conll/GUM_podcast_bangladesh.conll, sha256: 93deb7c539d24414b988c2624d452eafe0beafbe415f86aa638ff56b700027d2}
    - {url: *gum, name: ontogum/conll/GUM_podcast_wrestling.conll, sha256: 5aa9fd691633508016eee5a50c2d59f788ee348d2a9f70a92c58cb65fc9b2a41}
    - {url: *gum, name: ontogum/conll/GUM_speech_impeachment.conll, sha256: be5ab4ae06ca016fd03831dac2956d9ba256eec6faa5bc45252aebf39756076e}
    - {url: *gum, name: ontogum/conll/GUM_speech_inauguration.conll, sha256: f9ae9fc53a53992339a4347ff92facf58db55a451d80763d64322ef8448c9106}
    - {url: *gum, name: ontogum/conll/GUM_textbook_governments.conll, sha256: e5a4e503437b9aa336d3b5e63d32d5652dbe87cb06b79df26f495b1d90212228}
    - {url: *gum, name: ontogum/conll/GUM_textbook_labor.conll, sha256: e4c1f2e4798ea31d2dd1f479d74ff283f3222795020de66bdcb6af69bb7d5538}
    - {url: *gum, name: ontogum/conll/GUM_vlog_portland.conll, sha256: 466216b1b75f1b60bff8ed1563b0411cc0c37c456ee9268597945f67acbf785c}
    - {url: *gum, name: ontogum/conll/GUM_vlog_radiology.conll, sha256: bed455349112b544d493078a725e4783b63d38f2f4dd95b9544159465d5b9311}
    - {url: *gum, name: ontogum/conll/GUM_voyage_athens.conll, sha256: 7c3f30f2091b9ca69f358bbf10f1345bd1b9c49f6744617472c34b1f9104912b}
    - {url: *gum, name: ontogum/conll/GUM_voyage_coron.conll, sha256: ec1f1d6bb47aa8df5ee32c15ed63ba20c177008719f3c8265e397a4ad4e1a9d8}
    - {url: *gum, name: ontogum/conll/GUM_whow_joke.conll, sha256: a6af486c376357f5fe57a79c05592ec8d45edabe2fa0fd2e2ff82a512b4f4585}
    - {url: *gum, name: ontogum/conll/GUM_whow_overalls.conll, sha256: 6ac56a67234e41aef50e9169660dddd14ebcb9dd8cd6ab091df9a6e3e877b507}
