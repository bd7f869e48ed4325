"""`score`, `compare` and `annotate` give the same for a text in any format."""

import json

import pytest

from anaphor import AnaphorError
from anaphor.corpus.one_side import read_side

HYP = [
    ["Laura kaufte eine Lampe.", "Nun, sie ist ganz alt."],
    ["Zoë sah eine Tür.", "Sie ist groß."],
]
REF = [[HYP[0][0], "Nun, sie ist sehr alt."], HYP[1]]


def sgml(documents, _):
    texts = ("".join(f'<seg id="{n}">{e}</seg>\n' for n, e in enumerate(own)) for own in documents)
    return "".join(f'<doc docid="{n}">\n{text}</doc>\n' for n, text in enumerate(texts))


def table(documents, label):
    rows = (f'{n},x,"{each}"\n' for n, own in enumerate(documents) for each in own)
    return f"doc,source,{label}\n" + "".join(rows)


def printed_as_json(documents, _):
    lines = FORMATS["plain"](documents, _).splitlines()
    return "".join(json.dumps({"text": line, "score": -1}) + "\n" for line in lines)


FORMATS = {
    "plain": lambda documents, _: "\n\n".join(map("\n".join, documents)) + "\n",
    "unbroken": lambda documents, _: "\n".join(map("\n".join, documents)) + "\n\n",
    "marks": lambda documents, _: "".join("\n".join(["<d>", *own, ""]) for own in documents),
    "sgm": sgml,
    "csv": table,
    "json": printed_as_json,
    "jsonl": lambda documents, _: "\n".join(json.dumps({"segments": own}) for own in documents),
}


@pytest.fixture
def written(tmp_path):
    def write(documents, form, label):
        (path := tmp_path / f"{label}.{form}").write_text(FORMATS[form](documents, label))
        return path

    return write


def bleu(anaphor, hyp, ref, *more, lang="de"):
    done = anaphor("score", "--hyp", hyp, "--ref", ref, "--lang", lang, "--json", *more)
    assert done.code == 0, done.err
    return json.loads(done.out)["bleu"]["value"]


@pytest.mark.parametrize("hyp", FORMATS)
@pytest.mark.parametrize("ref", ["plain", "unbroken", "sgm", "csv"])
def test_the_format_changes_no_score(anaphor, written, hyp, ref):
    import sacrebleu

    expected = sacrebleu.corpus_bleu([*HYP[0], *HYP[1]], [[*REF[0], *REF[1]]]).score
    files = written(HYP, hyp, "hypothesis"), written(REF, ref, "reference")
    assert bleu(anaphor, *files) == pytest.approx(expected)
    options = "--ref", files[1], "--lang", "de", "--metrics", "bleu", "--json"
    compared = anaphor("compare", files[0], *options)
    assert json.loads(compared.out)["value"] == pytest.approx(expected), compared.err


def test_a_reference_is_never_taken_for_an_output(anaphor, written):
    ref = written(REF, "csv", "reference")
    refused = anaphor("score", "--hyp", ref, "--ref", ref, "--lang", "de")
    assert refused.code == 2 and "the output's text" in refused.err


@pytest.mark.parametrize("form", ["marks", "sgm", "json", "jsonl"])
def test_annotate_finds_the_same_documents(anaphor, written, form):
    def tokens(form):
        lines = anaphor("annotate", written(HYP, form, "text")).out.splitlines()
        return [json.loads(line)["tokens"] for line in lines]

    assert tokens(form) == tokens("plain") and len(tokens(form)) == 2


@pytest.mark.parametrize("option", ["--hyp", "--lang", "--baseline", "--src"])
def test_an_option_that_takes_one_value_cannot_be_repeated(anaphor, option):
    refused = anaphor("score", option, "a", f"{option}=b", "--ref", "c")
    assert refused.code == 2 and f"{option} is given 2 times" in refused.err


@pytest.mark.parametrize(
    ("lang", "text"),
    [("th", "วันนี้ฉันไปโรงเรียน"), ("lo", "ຂ້ອຍໄປໂຮງຮຽນ"), ("km", "ខ្ញុំទៅសាលារៀន"), ("my", "ကျောင်းသွားတယ်")],
)
def test_a_script_without_spaces_is_scored_by_character(anaphor, written, caplog, lang, text):
    same = written([[text]], "plain", "same")
    assert bleu(anaphor, same, same, lang=lang) == pytest.approx(100) and not caplog.messages
    bleu(anaphor, same, same, lang="en")
    assert "a script without spaces" in caplog.text


@pytest.mark.parametrize("text", ["", "\n\n", "\ufeff", "<d>\n"])
def test_files_without_a_sentence_are_refused(anaphor, tmp_path, text):
    (path := tmp_path / "empty").write_text(text)
    refused = anaphor("score", "--hyp", path, "--ref", path, "--lang", "de")
    assert refused.code == 2 and "holds no sentence" in refused.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,de\nSie ist alt.,Sie ist alt.\n", "the output's text"),
        ("source,target\nIt is old.,Sie ist alt.\n", "the output's text"),
        ("hyp,hyp\nEr ist alt.,Sie ist alt.\n", "the output's text"),
        ("id,hyp\n1,Ja, sie ist alt.\n", "a.csv:2: the row has 3"),
    ],
)
def test_a_doubtful_column_is_not_scored(anaphor, written, tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    files = "--hyp", tmp_path / "a.csv", "--ref", written([["Sie ist alt."]], "plain", "ref")
    assert message in anaphor("score", *files, "--lang", "de").err


def test_subtitles_are_scored_without_their_times(anaphor, written, tmp_path):
    cues = (
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{e}\n" for n, e in enumerate([*REF[0], *REF[1]])
    )
    (tmp_path / "a.srt").write_text("\n".join(cues))
    assert bleu(anaphor, tmp_path / "a.srt", written(REF, "plain", "ref")) == pytest.approx(100)


def test_named_documents_are_scored_in_the_references_order(anaphor, written, tmp_path):
    first, second, _ = sgml(REF, "").split("</doc>\n")
    (hyp := tmp_path / "a.sgm").write_text(f"{second}</doc>\n{first}</doc>\n")
    ref = written(REF, "sgm", "ref")
    assert bleu(anaphor, hyp, ref) == pytest.approx(100)
    compared = anaphor("compare", hyp, "--ref", ref, "--lang", "de", "--metrics", "bleu", "--json")
    assert json.loads(compared.out)["value"] == pytest.approx(100)


def test_a_chats_references_are_all_in_one_language(anaphor, written, tmp_path):
    rows = f"en,de,One.,{REF[0][0]}\nde,en,{REF[1][0]},Two.\n"
    (tmp_path / "a.csv").write_text(f"source_language,target_language,source,reference\n{rows}")
    hyp = written([[REF[0][0], REF[1][0]]], "plain", "hyp")
    assert bleu(anaphor, hyp, tmp_path / "a.csv") == pytest.approx(100)


@pytest.mark.parametrize("forms", ["plain plain", "sgm csv", "unbroken marks", "plain json sgm"])
def test_every_reference_counts(anaphor, written, forms):
    import sacrebleu

    other = [["Laura erwarb eine Lampe.", "Nun, es ist ganz alt."], ["Zoë sah ein Tor.", "Groß."]]
    texts = [other, REF, [["Nein.", "Sie ist ganz alt."], HYP[1]]][: len(forms.split())]
    labels = "ref", "reference", "target"
    paths = [written(*each) for each in zip(texts, forms.split(), labels, strict=False)]
    more = (word for path in paths[1:] for word in ("--ref", path))
    expected = sacrebleu.corpus_bleu([*HYP[0], *HYP[1]], [[*a, *b] for a, b in texts]).score
    assert bleu(anaphor, written(HYP, "plain", "hyp"), paths[0], *more) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "en,de\nOne.,{}\n\ufeffEN,DE\nTwo.,{}\n",
        "de,\n{},a note\n{},another\n",
        "src_lang,source,de\nen,One.,{}\nen,Two.,{}\n",
        "Source, English\tTarget, German\nOne.\t{}\nTwo.\t{}\n",
    ],
    ids=["a repeated header", "a column with no label", "a source in English", "commas in labels"],
)
def test_one_language_of_a_table_is_just_its_sentences(tmp_path, text):
    (tmp_path / "a.csv").write_text(text.format(*HYP[1]))
    assert [*read_side(tmp_path / "a.csv", "de", "reference")] == HYP[1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "doc,de\na,Ja.\n```\n", "a.csv:3: the row has 1 cell"),
        ("a.csv", "lp,reference\nen-de,Ja.\nde-en,Yes.\n", "a.csv:3: .* no text in de"),
        ("a.jsonl", '{"de": "Ja."}\n{"de": null}\n', "a.jsonl:2: 'de' is null"),
    ],
    ids=range(3),
)
def test_a_row_without_text_in_the_language_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(AnaphorError, match=message):
        [*read_side(tmp_path / name, "de", "reference")]
