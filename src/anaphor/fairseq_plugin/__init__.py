"""The fairseq engine. This folder is the `--user-dir` of `fairseq-train`.

Only `network`, `search` and `task` need fairseq; weights and dictionaries convert without it.
"""

# fairseq imports the folder under its bare name, and expects that to register its contents.
if __name__ == "fairseq_plugin":
    import anaphor.fairseq_plugin.task  # noqa: F401
