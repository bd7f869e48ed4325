"""Which system each is tested against."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

from anaphor.core.errors import AnaphorError, suggest

# One for all systems, or one for each name or pattern of names, such as "llama-*".
Baselines = str | Mapping[str, str] | None


def baseline_of_each(systems: Collection[str], given: Baselines) -> dict[str, str]:
    """Return the baseline of each system that has one. By default it is the first system.

    A system's own name counts before a pattern, and a longer pattern before a shorter one.
    """
    given = given or next(iter(systems))
    if isinstance(given, str):
        given = {"*": given}
    baselines: dict[str, str] = {}
    for pattern in sorted(given, key=lambda pattern: (pattern in systems, len(pattern))):
        matches = [name for name in systems if fnmatchcase(name, pattern)]
        if pattern in systems:
            matches = [pattern]
        for name, is_known in ((pattern, matches), (given[pattern], given[pattern] in systems)):
            if not is_known:
                raise AnaphorError(f"no system is named '{name}'", suggest(name, systems))
        baselines |= dict.fromkeys(matches, given[pattern])
    return {name: baselines[name] for name in systems if baselines.get(name, name) != name}
