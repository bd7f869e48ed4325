from anaphor.annotators.loading import load_annotator
from anaphor.annotators.stored import StoredAnnotator
from anaphor.annotators.windows import annotate_windows
from anaphor.core.documents import Passage
from anaphor.core.settings import WindowSettings
from anaphor.text.tokenized import TokenizedDocument
from anaphor.text.tokenizers.registry import load_tokenizer

TEXTS = [
    ["Laura bought a lamp.", "She likes it.", "Laura said that she was late.", "She ran."],
    ["Peter has a dog.", "He walks it.", "Peter is tired."],
]
WINDOW = WindowSettings(3)


def test_each_stretch_brings_its_clusters_and_none_joins_two_documents():
    documents = [TokenizedDocument("", load_tokenizer("en").tokenize(text)) for text in TEXTS]
    found = annotate_windows(
        load_annotator("rules", "en", None, "cpu"), documents, WINDOW, "window"
    )
    stored = StoredAnnotator(documents, found, WINDOW)
    assert annotate_windows(stored, documents, WINDOW, "window") == found

    laura, peter = (document.passage().sentences for document in documents)
    swapped = Passage("", [*peter[:2], ["It", "is", "new"], laura[2]])
    (clusters,) = stored.annotate([swapped])
    words = [[" ".join(swapped.tokens[slice(*span)]) for span in cluster] for cluster in clusters]
    assert words == [["Peter", "He"], ["a dog", "it"], ["Laura", "she"]]
