"""The recipe and the prepared files of a tiny run."""

from anaphor.core.documents import Sentence
from anaphor.core.settings import (
    CoreferenceSettings,
    ModelSettings,
    SubwordSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.data.arrays import write_arrays
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.text.subwords import Vocabulary
from tests.toys import mention_arrays, text_arrays, toy_documents


def toy_recipe(system="trans-coref", dropout=0.1, updates=4, validate_every=2):
    settings = Settings(
        window=WindowSettings(3),
        model=ModelSettings(1, 1, 16, 2, 24, dropout),
        coreference=CoreferenceSettings(hidden=8, dropout=dropout),
        training=TrainingSettings(
            updates, batch_tokens=80, learning_rate=0.01, warmup=2, validate_every=validate_every
        ),
    )
    return recipe_of(Run("toy", system), settings)


def toy_files(folder, documents=None):
    """Return the paths of `subwords`, `text` and `mentions`."""
    documents = documents or toy_documents()
    files = {name: str(folder / name) for name in ("subwords", "text", "mentions")}
    letters = [Sentence("abcdefghij", [(0, 10)])]
    Vocabulary.learn(SubwordSettings(0), letters.copy, letters.copy).save(files["subwords"])
    write_arrays(files["text"], [text_arrays(documents)])
    write_arrays(files["mentions"], [mention_arrays(documents, 3)])
    return files
