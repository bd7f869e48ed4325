"""A reader refuses what is ambiguous, and says what it left unused or finds odd."""

import io
import tarfile
import zipfile

import pytest

from anaphor import AnaphorError

EN, DE = "One.\nTwo.\nThree.\n", "Eins.\nZwei.\nDrei.\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "source,text,translation\nBBC,One.,Eins.\n"}, "`columns`"),
        ({"a.tsv": "Text\tSource\tde\nOne.\tBBC\tEins.\n"}, "`columns`"),
        ({"a.jsonl": '{"src": "BBC", "text": "One.", "target": "Eins."}'}, "`columns`"),
        ({"a.csv": "text;source;reference\nOne.;web;Eins.\n"}, "`columns`"),
        ({"1.txt": "\nOne.\tEins.\r\nTwo.\tZwei.\r\n", "2.txt": "Ja.\nNein.\n"}, "no header"),
        ({"a.txt": "One.\tEins.\nTwo.\tZwei.\n", "b.txt": "Yes.\tJa.\nNo.\tNein.\n"}, "no header"),
        ({"a.en": "1\tOne.\n2\tTwo.\n", "a.de": "1\tEins.\n2\tZwei.\n"}, "no header"),
        ({"a.en": "One.\nTwo.\n", "a.de": "Eins.\t0.9\nZwei.\t0.8\n"}, "no header"),
    ],
    ids=range(8),
)
def test_text_that_may_be_in_either_of_two_places_is_refused(read, files, message):
    with pytest.raises(AnaphorError, match=message):
        read(files)


def test_the_advice_can_be_followed(read):
    table = {"a.csv": "source,text,translation\nBBC,One.,Eins.\n"}
    assert read(table, columns=("text", "translation")) == [("1", ["One."], ["Eins."])]
    tabs = {"a.en": "1\tOne.\n2\tTwo.\n", "a.de": "1\tEins.\n2\tZwei.\n"}
    assert read(tabs, format="lines")[0][1] == ["1\tOne.", "2\tTwo."]


@pytest.mark.parametrize(
    ("name", "ids", "expected"),
    [
        ("wmt.docs", "news\td1\nnews\td1\nnews\td2\n", ["d1", "d2"]),
        ("which.txt", "news\t7\nspeech\t8\nspeech\t8\n", ["7", "8"]),
        ("a.docids", "speech\tx y\r\nsocial\tz\r\nsocial\tz\r\n", ["x y", "z"]),
        ("a.ids", "d1\t1\nd1\t2\nd2\t1\n", ["d1", "d2"]),
        ("a.ids", "d1\tx\t1\t1\nd1\tx\t2\t2\nd2\ty\t1\t1\n", ["d1", "d2"]),
    ],
)
def test_an_id_may_follow_its_domain(read, name, ids, expected):
    assert [each[0] for each in read({"a.en": EN, "a.de": DE, name: ids})] == expected


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"a.csv": "Episode,en,de\na,One.,Eins.\n"}, "left unused 'Episode'. If one marks"),
        ({"a.jsonl": '{"id": 1, "en": "One.", "de": "Eins."}'}, "left unused 'id'"),
        ({"a.tsv": "doc\ten\tde\tfr\tnote\na\tOne.\tEins.\tUn.\t\n"}, "unused 'fr', 'note'"),
        ({"a.json": '[{"film": "x", "source": "One.", "target": "Eins."}]'}, "unused 'film'"),
        ({"a.csv": 'en,de\n"One.,Eins.\nTwo.,Zwei.\nThree.",Drei.\n'}, "a.csv:2: a quote joins 3"),
        ({"a.csv": 'en;de\nOne.;Eins.\nTwo.;"Zwei.\nThree.;Drei."\n'}, "a.csv:3: a quote joins 2"),
        (
            {"a.csv": "doc,en,de\na,Hi.,\na,Bye.,\n"},
            "2 of its 2 sentence pairs have no translation",
        ),
        ({"a.jsonl": '{"en": "", "de": "Eins."}'}, "have no source"),
        ({"a.csv": 'en|de\n"One.|Eins.\nTwo."|Zwei.\n'}, "a.csv:2: a quote joins 2"),
        ({"a.csv": 'doc,en,de\r\na,"One.,Eins.\r\na,Two.",Zwei.\r\n'}, "a.csv:2: a quote joins 2"),
        (
            {"a.tsv": "en\tde\nOne.\t \nTwo.\t\nThree.\tDrei.\n"},
            "2 of its 3 sentence pairs have no",
        ),
        ({"a.json": '[{"src": ["One."], "tgt": [""]}]'}, "have no translation"),
        ({"a.jsonl": '{"translation": {"en": "One.", "de": "One."}}'}, "the same text"),
        ({"a.src": EN, "a.tgt": "\ufeff" + EN.replace("\n", " \r\n")}, "the same text"),
        ({"a.en": EN, "a.de": EN}, "3 of its 3 sentence pairs have the same text"),
        ({"a.csv": "en,de\nOne.,One.\nTwo.,Two.\nThree.,Drei.\n"}, "2 of its 3"),
    ],
    ids=range(16),
)
def test_what_is_unused_or_odd_is_warned_of(read, caplog, files, warning):
    read(files)
    (message,) = caplog.messages
    assert warning in message


def test_a_plain_table_gets_no_warning(read, caplog):
    read({"a.csv": 'doc,speaker,en,de\na,Ann,"One,\nor two.",Eins.\n'})
    assert not caplog.messages


def tar_of_pairs(mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, format=tarfile.USTAR_FORMAT) as archive:
        for name in ("1.en", "1.de", "2.en", "2.de"):
            text = (EN if name.endswith("en") else DE).encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text))
    return packed.getvalue()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:2048],
        lambda data: data[:2100],
        lambda data: data[:2565],
        lambda data: data[:2048] + b"x" * 512 + data[2560:],
    ],
    ids=["between members", "in a header", "in a member", "a broken header"],
)
def test_a_tar_that_is_cut_short_is_refused(read, damage):
    assert len(read({"a.tar": tar_of_pairs()})) == len(read({"a.tgz": tar_of_pairs("w:gz")})) == 2
    with pytest.raises(AnaphorError, match="cut short"):
        read({"a.tar": damage(tar_of_pairs())})


def test_an_archive_that_unpacks_past_the_limit_is_refused_unread(read):
    entry = tarfile.TarInfo("a.en")
    entry.size = 10**12
    with pytest.raises(AnaphorError, match="over the limit of 500 times its size"):
        read({"a.tar": entry.tobuf(tarfile.GNU_FORMAT) + bytes(1024)})
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.en", EN)
        archive.filelist[0].file_size = 10**9
    with pytest.raises(AnaphorError, match="unpacks to 1,000,000,000 bytes"):
        read({"a.zip": packed.getvalue()})


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("<ph>&lt;br/&gt;</ph>", "lid and"),
        ('<ph type="lb"/>', "lid and"),
        ("<ph>\\tab</ph>", "lid and"),
        ("<ept i='1'>&lt;/li&gt;</ept>", "lid and"),
        ("<ept i='1'>&lt;/b&gt;</ept>", "lidand"),
    ],
)
def test_a_memorys_code_for_a_break_is_a_space(read, code, expected):
    sides = f'<tuv xml:lang="en"><seg>lid{code}and</seg></tuv><tuv xml:lang="de"><seg>x</seg></tuv>'
    assert read({"a.tmx": f"<tmx><body><tu>{sides}</tu></body></tmx>"})[0][1] == [expected]


@pytest.mark.parametrize(
    ("translators", "expected", "warning"),
    [
        (["AB", "BA"], "AA", "read translator A; left unused B"),
        (["BA", "CAB"], "BB", "left unused A, C"),
        (["AB", "A", "BA"], "AAA", "left unused B"),
        (["A", "B"], "AB", "1 document(s) lack translator A"),
    ],
)
def test_one_translator_is_read_throughout(read, caplog, translators, expected, warning):
    def document(names):
        refs = (f'<ref lang="de" translator="{e}"><seg id="1">{e}</seg></ref>' for e in names)
        return f'<doc><src lang="en"><seg id="1">x</seg></src>{"".join(refs)}</doc>'

    found = read({"a.xml": f"<dataset>{''.join(map(document, translators))}</dataset>"})
    assert "".join(tgt[0] for _, _, tgt in found) == expected and warning in caplog.text


def test_a_zip_may_start_with_its_root_as_dropboxs_do(read):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in {"/": "", "a.en": EN, "a.de": DE}.items():
            archive.writestr(name, text)
    assert read({"a.zip": packed.getvalue()}) == [("1", EN.split(), DE.split())]


def test_two_films_subtitles_are_not_taken_for_aligned_lines(read):
    cue = "1\n00:00:01,000 --> 00:00:02,000\n{}\n".format
    with pytest.raises(AnaphorError, match="this is subtitles"):
        read({"a.en.srt": cue("One."), "a.de.srt": cue("Eins.")})


def test_words_that_are_also_codes_of_languages_make_no_header(read):
    assert read({"a.en": "Hi, it\n", "a.de": "Ja, so\n"}) == [("1", ["Hi, it"], ["Ja, so"])]


def test_a_long_first_record_does_not_hide_that_more_lines_follow(read):
    text = '{"note": [' + "1," * 100_000 + '1], "en": "a", "de": "A"}\n{"en": "b", "de": "B"}'
    assert read({"a.jsonl": text}) == [("1", ["a", "b"], ["A", "B"])]
