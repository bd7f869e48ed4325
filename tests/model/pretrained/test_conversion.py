import json
import shutil
from itertools import pairwise

import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.documents import Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, RESERVED, SEPARATOR
from anaphor.corpus.sources import Source, read_source
from anaphor.data.batch import Batch
from anaphor.decoding.beam_search import beam_search
from anaphor.engines.native.load_model import open_pretrained
from anaphor.model.pretrained.convert import convert_backbone
from anaphor.text.missing_letters import UNWRITTEN
from anaphor.text.pieces import covering_pieces
from anaphor.text.subwords import Vocabulary
from tests.model.pretrained.checkpoints import FAMILIES, LINES, PROMPT
from tests.toys import DEVICES

CPU = torch.device("cpu")
SOURCES, TARGETS = LINES[:2], LINES[2:4]
BEFORE_SOURCE = {"t5": PROMPT, "flan-t5": PROMPT, "marian-group": ">>deu<<", "madlad": "<2de> "}


def batch_of(vocabulary, sources, targets=("",)):
    src, tgt = (
        pad_sequence(
            [torch.tensor([*side.ids(Sentence(line, ())), EOS]) for line in lines], batch_first=True
        )
        for side, lines in ((vocabulary.src, sources), (vocabulary.tgt, targets))
    )
    return Batch(src, tgt, torch.zeros(0, 4, dtype=torch.long))


def their_inputs(family, tokenizer, source, target):
    inputs = tokenizer(BEFORE_SOURCE.get(family, "") + source, text_target=target)
    return {name: torch.tensor([ids]) for name, ids in inputs.items()}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_the_distribution_is_that_of_transformers(checkpoint, family, device):
    folder, theirs, tokenizer = checkpoint(family)
    _, vocabulary, model = open_pretrained(folder, "en", "de", torch.device(device))
    batch = batch_of(vocabulary, SOURCES, TARGETS).to(device)
    found = model.logits(model.decode(batch, model.encode(batch))).log_softmax(-1).cpu()
    assert found[..., SEPARATOR].max() < -50
    for row, pair in enumerate(zip(SOURCES, TARGETS, strict=True)):
        expected = theirs(**their_inputs(family, tokenizer, *pair)).logits[0].log_softmax(-1)
        if FAMILIES[family][3]:  # we force the language code, which mBART-25 writes last
            expected = expected[:-1] if family == "mbart" else expected[1:]
        ours = found[row, batch.tgt_real[row].cpu()][:, vocabulary.tgt.numbering.ours]
        torch.testing.assert_close(ours, expected, atol=2e-4, rtol=1e-4)


def test_madlad_is_told_the_language_that_is_asked_for(checkpoint):
    folder, _, tokenizer = checkpoint("madlad")
    for lang, tag in [("fr", "<2fr>"), ("Japanese", "<2ja>"), ("de-CH", "<2de_CH>")]:
        _, vocabulary, model = open_pretrained(folder, "en", lang, CPU)
        prefix = vocabulary.src.numbering.theirs[[*model.architecture.src_prefix]].tolist()
        assert tokenizer.convert_ids_to_tokens(prefix) == ["▁", tag]
    with pytest.raises(AnaphorError, match="no code for the language 'ru'"):
        convert_backbone(folder, "en", "ru")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_beam_of_one_is_their_greedy_search(checkpoint, family):
    folder, theirs, tokenizer = checkpoint(family)
    _, vocabulary, model = open_pretrained(folder, "en", "de", CPU)
    settings = DecodingSettings(beam=1, max_length_ratio=0, max_length_extra=8)
    to_theirs = vocabulary.tgt.numbering.theirs
    start = torch.tensor(to_theirs[[*model.architecture.tgt_prefix]])[None]
    lists = beam_search(model, batch_of(vocabulary, SOURCES), settings)
    for source, (found,) in zip(SOURCES, lists, strict=True):
        written = theirs.generate(
            their_inputs(family, tokenizer, source, "")["input_ids"],
            decoder_input_ids=start,
            decoder_start_token_id=int(start[0, 0]),
            suppress_tokens=[tokenizer.pad_token_id],
            forced_eos_token_id=None,
            min_new_tokens=1,
            max_new_tokens=8,
        )[0, start.size(1) :].tolist()
        assert to_theirs[found.ids[:8]].tolist() == written


@pytest.mark.parametrize("family", ["t5", "mt5", "marian-group", "mbart", "m2m100", "nllb"])
def test_stored_subwords_keep_offsets_and_read_special_tokens_as_text(checkpoint, family, tmp_path):
    folder, _, tokenizer = checkpoint(family)
    convert_backbone(folder, "en", "de")[0].save(tmp_path / "subwords.json")
    vocabulary = Vocabulary.load(tmp_path / "subwords.json")
    subwords = vocabulary.src

    typed = LINES[-1]
    ids = subwords.ids(Sentence(typed, ()))
    assert min(ids) >= RESERVED and subwords.decode(ids) == typed
    assert not {*subwords.numbering.theirs[ids]} & {*tokenizer.all_special_ids}

    text = "  ☃😀 She likes  her lamp. "
    pieces = subwords.pieces(Sentence(text, ()))
    assert all(a <= b for a, b in pairwise(pieces.offsets[:, 0]))
    for words in ("She", "her lamp"):
        span = torch.tensor([[text.index(words), text.index(words) + len(words)]]).numpy()
        ((start, end),) = covering_pieces(pieces.offsets, span)
        assert subwords.decode(pieces.ids[start:end]) == words

    assert subwords.ids(Sentence(" ", ())) == []
    silent = [*subwords.numbering.ours[tokenizer.all_special_ids], SEPARATOR, len(subwords) - 1]
    assert vocabulary.tgt.decode(silent) == UNWRITTEN  # for the unknown piece alone


@pytest.mark.parametrize(
    ("family", "src", "tgt", "message"),
    [
        ("t5", "de", "en", "does not translate from 'de' into 'en'.*pairs: en-de"),
        ("marian", "en", "fr", "translates into 'de', not into 'fr'"),
        ("marian-group", "fr", "de", "translates from 'en', not from 'fr'"),
        ("marian-group", "en", "fr", "no code for the language 'fr'.*deu, nld"),
        ("mbart", "en", "pt", "no code for the language 'pt'"),
        ("nllb", "zh", "de", "several codes for the language 'zh'.*zho_Hans, zho_Hant"),
    ],
)
def test_an_unknown_language_is_refused(checkpoint, family, src, tgt, message):
    with pytest.raises(AnaphorError, match=message):
        convert_backbone(checkpoint(family)[0], src, tgt)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", None, "no config.json was found"),
        ("config.json", "{", "not a JSON object"),
        ("config.json", {"model_type": "bert"}, "the type 'bert' cannot be a backbone"),
        ("config.json", {"num_layers": 3}, "has no 'encoder.block.2"),
        ("config.json", {"d_ff": "24"}, 'd_ff is "24"'),
        ("config.json", {"vocab_size": 10}, "the model only 10 subwords"),
        ("config.json", {"vocab_size": 1000}, "config.json gives 1000 subwords"),
        ("config.json", {"feed_forward_proj": "tanh"}, "activation 'tanh' is not supported"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "version https://git-lfs", "not weights that can be read"),
    ],
)
def test_a_faulty_checkpoint_is_refused(checkpoint, tmp_path, file, content, message):
    path = shutil.copytree(checkpoint("t5")[0], tmp_path / "copy") / file
    if isinstance(content, dict):
        content = json.dumps(json.loads(path.read_bytes()) | content)
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(AnaphorError, match=message):
        convert_backbone(str(path.parent), "en", "de")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "count"), [("google-t5/t5-small", 200), ("google/flan-t5-small", 10)]
)
def test_greedy_output_on_real_sentences(shared_data, name, count):
    transformers = pytest.importorskip("transformers")
    talks = shared_data / "maruf-en-de/IWSLT2017"
    files = [str(talks / f"concatenated_en2de_dev_{lang}.txt") for lang in ("en", "de")]
    documents = read_source(Source(tuple(files), "lines"), files, "en", "de")
    lines = sorted([line for document in documents for line in document.src][:count], key=len)
    _, vocabulary, model = open_pretrained(name, "en", "de", CPU)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    settings = DecodingSettings(beam=1, max_length_ratio=0, max_length_extra=150)

    found, expected = [], []
    for some in (lines[start : start + 25] for start in range(0, count, 25)):
        lists = beam_search(model, batch_of(vocabulary, some), settings)
        found += [vocabulary.tgt.decode(best.sentence) for (best,) in lists]
        inputs = tokenizer([PROMPT + line for line in some], padding=True, return_tensors="pt")
        written = theirs.generate(**inputs, num_beams=1, max_new_tokens=150)
        texts = tokenizer.decode(written, True, clean_up_tokenization_spaces=False)
        expected += [" ".join(text.split()) for text in texts]
    assert len(found) == count and found == expected
