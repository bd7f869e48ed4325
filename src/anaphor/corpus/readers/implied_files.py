"""The files that a reader uses without being given them, which the workflow must know as inputs."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from anaphor.corpus.files import File
from anaphor.corpus.readers.detection import format_of
from anaphor.corpus.readers.lines import id_paths
from anaphor.corpus.readers.opus import link_groups, unpacked_folders


def implied_files(path: Path) -> Iterator[Path]:
    """Yield the document ids beside a text, and the folders of text that OPUS's links point to."""
    yield from filter(Path.is_file, id_paths(path))
    file = File.at(path)
    is_opus = path.is_file() and file.suffix == ".xml" and format_of(file) == "opus"
    if is_opus and (first := next(link_groups(file), None)):
        languages = {PurePosixPath(linked).parts[0] for linked in first.paths} - {"/", ".."}
        folders = (folder / name for folder in unpacked_folders(path) for name in languages)
        yield from (Path(os.path.relpath(folder)) for folder in folders if folder.is_dir())
