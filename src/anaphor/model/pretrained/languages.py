"""How each family is told which languages to translate between."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language, labels_of
from anaphor.model.pretrained.files import CheckpointFiles

_MBART_25_LANGUAGES = 25


@dataclass(frozen=True)
class Frame:
    """What surrounds every window: the checkpoint's ids, and text that precedes the source."""

    tgt_prefix: list[int]
    src_prefix: list[int] = field(default_factory=list)
    src_suffix: list[int] = field(default_factory=list)
    prompt: str = ""


def language_frame(files: CheckpointFiles, codes: Mapping[str, int], src: str, tgt: str) -> Frame:
    """Return the prompt or codes for a language pair, or refuse one that the model lacks."""
    config = files.config
    if files.is_t5 or files.family == "marian":
        start = config.get("decoder_start_token_id")
        begin = [config["pad_token_id"] if start is None else start]
        if files.is_t5:
            prompt = f"<2{_code(files, codes, tgt)}>" if codes else _prompt(files, src, tgt)
            return Frame(begin, prompt=prompt)
        _check_marian_pair(files, src, None if codes else tgt)
        return Frame(begin, [codes[_code(files, codes, tgt)]] if codes else [])
    source, target = (codes[_code(files, codes, lang)] for lang in (src, tgt))
    if files.family == "mbart" and len(codes) <= _MBART_25_LANGUAGES:
        return Frame([target], src_suffix=[source])
    return Frame([config["eos_token_id"], target], [source])


def _prompt(files: CheckpointFiles, src: str, tgt: str) -> str:
    """A T5 that lists no translation task, as mT5, gets no prompt and must be trained."""
    prompts = {
        task.removeprefix("translation_").replace("_to_", "-"): settings.get("prefix") or ""
        for task, settings in (files.config.get("task_specific_params") or {}).items()
        if task.startswith("translation_")
    }
    pair = f"{base_language(src)}-{base_language(tgt)}"
    if prompts and pair not in prompts:
        raise AnaphorError(
            f"this model does not translate from '{src}' into '{tgt}'",
            f"Choose another model, or one of its pairs: {', '.join(prompts)}",
            files.name,
        )
    return prompts.get(pair, "")


def _check_marian_pair(files: CheckpointFiles, src: str, tgt: str | None) -> None:
    """A model may instead name a group, such as ROMANCE, whose members it does not list."""
    declared = files.optional_record("tokenizer_config.json")
    for key, word, wanted in (("source_lang", "from", src), ("target_lang", "into", tgt)):
        known = base_language(declared.get(key) or "")
        if wanted and len(known) == 2 and known != base_language(wanted):
            raise AnaphorError(
                f"this model translates {word} '{known}', not {word} '{wanted}'",
                "Choose a model for this pair of languages",
                files.name,
            )


def _code(files: CheckpointFiles, codes: Mapping[str, int], lang: str) -> str:
    found = labels_of(lang, codes) or labels_of(base_language(lang), codes)
    if len(found) == 1:
        return found[0]
    if not codes:
        cure = "Save the model with its own tokenizer"
        raise AnaphorError("the tokenizer has no language codes", cure, files.name)
    raise AnaphorError(
        f"this model has {'several codes' if found else 'no code'} for the language '{lang}'",
        f"Name the language as one of: {', '.join(sorted(found or codes))}",
        files.name,
    )
