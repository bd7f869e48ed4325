"""The formats with tags: IWSLT, WMT, TMX, Europarl and OPUS."""

import io
import re
import zipfile

import pytest

from anaphor.core.errors import AnaphorError

ESCAPED, TEXT = "&lt;b&gt; &amp;amp; l&apos;&#252;", "<b> &amp; l'ü"
TMX = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header/><body>
<tu><prop type="x-document">x</prop><tuv xml:lang="de-DE"><seg>{ESCAPED}</seg></tuv>
  <tuv xml:lang="EN"><seg>a <bpt>&lt;i&gt;</bpt><hi>b</hi><ept>&lt;/i&gt;</ept> é</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>untranslated</seg></tuv></tu>
</body></tmx>"""


def sgml(*segments, name="x"):
    lines = [f'<seg id="{n}"> {text} </seg>\n' for n, text in enumerate(segments, start=1)]
    return f'<srcset>\n<DOC docid="{name}">\n<title>?</title>\n{"".join(lines)}</DOC>\n</srcset>\n'


def test_segments_are_unescaped_once_and_need_not_be_xml(read):
    source = sgml("R&D &copy 1 < 2", "<![CDATA[&amp;]]>", "two\n  lines", "")
    target = sgml(ESCAPED, "B", "C", "D").replace("<title>", "<!-- <seg>?</seg> --><title>")
    assert read({"s": source, "t": target.replace("\n", "")}) == [
        ("x", ["R&D &copy 1 < 2", "&amp;", "two lines", ""], [TEXT, "B", "C", "D"])
    ]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (sgml("A"), "s:2: document 'x' has 2 sentences here, but 1"),
        (sgml("A", "B", name="y"), "'x' stands here, but 'y'"),
        (sgml("A", "B").replace('id="2"', 'id="3"'), "segment 2 where there is segment 3"),
        (sgml("A", "B") + sgml("C", name="y"), "t:9: document 'y' is missing"),
        (sgml("A", "B").partition("B")[0], "t:5: <seg> and </seg> do not match"),
    ],
    ids=range(5),
)
def test_segments_that_differ_are_refused(read, target, message):
    with pytest.raises(AnaphorError, match=message):
        read({"s": sgml("a", "b"), "t": target})


def test_train_tags(read):
    source = "<url>u</url>\n<talkid>7</talkid>\na \n b\n <url>u</url>\n<talkid>8</talkid>\nc\n\n"
    target = (
        '<doc docid="7">\n<talkid>7</talkid>\nA\n\n<reviewer href="u">r</reviewer>\n</doc>\n'
        '<doc docid="8">\n<talkid>8</talkid>\nC &amp; D\n</doc>\n'
    )
    assert read({"s": source, "t": target}) == [
        ("7", ["a", "b"], ["A", ""]),
        ("8", ["c"], ["C & D"]),
    ]


def test_lines_between_doc_tags(read):
    assert read({"s": "<DOC>\na\n</DOC>\n", "t": "<doc>\nA\n</doc>\n"}) == [("1", ["a"], ["A"])]
    other = '<?xml version="1.0"?>\n<doc>\n<s>a</s>\n</doc>\n'
    with pytest.raises(AnaphorError, match="s:1: this is XML with no <seg>"):
        read({"s": other, "t": other})


def test_wmt_xml_loses_nothing_silently(read, caplog):
    body = '<src lang="en"><seg id="1">a</seg></src><ref lang="de"><seg id="1">A</seg></ref>'
    text = f'<dataset><doc id="x">{body}</doc><doc testsuite="t">{body}</doc></dataset>'
    assert read({"w": text}) == [("x", ["a"], ["A"])]
    assert "left out 1 document(s) of test suites" in caplog.text
    with pytest.raises(AnaphorError, match="two segments of document 'x'"):
        read({"w": text.replace("</src>", '<seg id="1">b</seg></src>')})


def test_wmt_xml_takes_the_first_reference(read):
    text = f"""<dataset><collection><doc id="x">
      <src lang="en"><p><seg id="1">a</seg><seg id="2">untranslated</seg></p></src>
      <hyp lang="de"><p><seg id="1">?</seg></p></hyp>
      <ref lang="de" translator="A"><p><seg id="1">{ESCAPED}</seg></p></ref>
      <ref lang="de" translator="B"><p><seg id="1">?</seg></p></ref>
    </doc></collection></dataset>"""
    assert read({"w": text}) == [("x", ["a"], [TEXT])]


@pytest.mark.parametrize(
    "saved",
    [
        TMX,
        TMX.replace("UTF-8", "UTF-16").encode("utf-16"),
        TMX.replace("UTF-8", "ISO-8859-1").encode(),
        "\n" + TMX.replace("<tmx ", '<tmx xmlns="http://www.lisa.org/tmx14" '),
        re.sub(r"<(/?)(?=[a-z])", r"<\1t:", TMX).replace('version="1.4"', "xmlns:t='tmx'"),
        TMX.replace("x-document", "X-Document"),
        TMX.replace("x-document", "Txt::Doc. No."),
    ],
    ids=["clean", "utf-16", "converted from latin-1", "namespace", "t:tu", "capitals", "prefix"],
)
def test_tmx(read, saved):
    assert read({"m": saved}) == [("x", ["a b é"], [TEXT])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TMX[:-10], "m:7: this is not well-formed XML"),
        ('<!DOCTYPE tmx [<!ENTITY a "aa">]><tmx>&a;</tmx>', "declares entities"),
        (TMX.replace("untranslated", "&nbsp;"), "m:6: .*entities such as 'nbsp'"),
        (TMX.replace("UTF-8", "ISO-8859-1").encode("latin-1"), r"m:\d: byte 0xe9 .* `iconv"),
        ("<!DOCTYPE html><html></html>", "HTML page"),
        ('<?xml version="1.0"?><xliff/>', "XML of an unknown kind"),
    ],
    ids=range(6),
)
def test_xml_refusals(read, text, message):
    with pytest.raises(AnaphorError, match=message):
        read({"m": text})


def test_an_entity_is_refused_however_late_it_is_declared(read):
    text = f'<!DOCTYPE tmx [<!--{"x" * 200_000}--><!ENTITY a "aa">]><tmx/>'
    with pytest.raises(AnaphorError, match="declares entities"):
        read({"m": text}, format="tmx")


def test_both_forms_of_europarl_give_speeches_with_their_heading(read):
    raw = "<CHAPTER ID=1>\n{}\n<SPEAKER ID=1>\n{}\n<SPEAKER ID=2>\n<P>\n{}\n<P>\n{}\n"
    days = {
        "en/ep-00-01-17.txt": raw.format("t", "a and, b", "c", "?"),
        "de/ep-00-01-17.txt": raw.format("T", "A", "C", ""),
    }
    first = ("ep-00-01-17/1", ["t", "a and, b"], ["T", "A"])
    assert read(days) == [first, ("ep-00-01-17/2", ["c", "?"], ["C", ""])]
    aligned = """<DOCUMENT><ParallelChunk><en>t</en><de>T</de></ParallelChunk>
      <Speaker><ParallelChunk><en>a <Alignment>
          <DiscourseConnective>and</DiscourseConnective>
        </Alignment>, b</en><de>A</de></ParallelChunk><ParallelChunk>?</ParallelChunk></Speaker>
    </DOCUMENT>"""
    assert read({"ep-00-01-17.xml": aligned}) == [first]


def test_concodisco_closes_the_space_in_an_elision_but_not_after_a_quote(read):
    aligned = """<DOCUMENT><ParallelChunk><en>The Union' s farmers' 'yes' stands</en>
      <fr>L' Union dit 'oui' jusqu' à l'été, aujourd' hui</fr></ParallelChunk></DOCUMENT>"""
    ((_, src, tgt),) = read({"ep-00-01-17.xml": aligned}, tgt="fr")
    assert src == ["The Union's farmers' 'yes' stands"]
    assert tgt == ["L'Union dit 'oui' jusqu'à l'été, aujourd'hui"]


def film(word, sentences, minutes=1):
    time = f'<time value="00:{minutes:02}:00,000"/>'
    body = "".join(f'<s id="{n}">{time}\n{word}{n}\n</s>' for n in range(1, sentences + 1))
    return f"<document>{body}</document>"


def links(*films):
    groups = (
        f'<linkGrp fromDoc="de/{name}.xml.gz" toDoc="en/{name}.xml.gz">'
        '<link xtargets="1 2;1"/><link xtargets=";2"/></linkGrp>'
        for name in films
    )
    return f"<cesAlign>{''.join(groups)}</cesAlign>"


def test_opus_links_into_archives_with_wongs_filter(read, caplog):
    films = {"episode": (100, 49), "long": (100, 50), "short": (99, 10), "wordy": (1000, 10)}
    files = {"de-en.xml": links(*films, "lost")}
    for language in ("en", "de"):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, size in films.items():
                text = film(language, *(size if language == "en" else (2, 59)))
                archive.writestr(f"OpenSubtitles/raw/{language}/{name}.xml", text)
        files[f"{language}.zip"] = data.getvalue()
    assert read(files, wong_filter=True) == [("de/episode", ["en1"], ["de1 de2"])]
    assert "left out 3 film(s)" in caplog.text
    assert "en/lost.xml, which was not found" in caplog.text
    assert read(files, src="de", tgt="en")[3] == ("de/wordy", ["de1 de2"], ["en1"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (links("lost"), "was not found"),
        (links("../de/f"), "was not found"),
        (links("f").replace("1 2;", "9;"), "names sentence '9'"),
        (links("f").replace("en/", "fr/"), "no side in 'en'"),
        (links("f").partition("</linkGrp>")[0], "incomplete"),
    ],
    ids=range(5),
)
def test_opus_refusals(read, text, message):
    files = {"links/a.xml": text, "de/f.xml": film("de", 2), "en/f.xml": film("en", 2)}
    with pytest.raises(AnaphorError, match=message):
        read(files, ["links/a.xml"])
