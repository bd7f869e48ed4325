"""A template as one offline file, with its style and its script inside."""

import base64
import hashlib
from datetime import timedelta
from importlib.resources import files

from anaphor.report.html.case_lists import address
from anaphor.report.html.privacy import without_paths

_SCRIPTS = ("place.js", "sorting.js", "curves.js", "marks.js", "cards.js", "sentences.js")


def render(template: str, **values: object) -> str:
    """Fill a template of this folder. Values are escaped, and only our own script may run."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters |= {"without_paths": without_paths, "figures": _figures, "clock": _clock}
    templates.globals["address"] = address
    script = "".join(map(_asset, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assets = {"style": _asset("page.css"), "script": script, "script_hash": digest}
    return templates.get_template(template).render(values | assets)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _figures(number: float) -> str:
    """Two decimals, or four where a bound would else look like zero."""
    number = round(number, 4) or 0.0
    return f"{number:.{4 if 0 < abs(number) < 0.01 else 2}f}".replace("-", "−")


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
