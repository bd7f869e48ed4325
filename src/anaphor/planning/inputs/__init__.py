"""The files and settings of a job, where they depend on the experiment.

Settings go as plain dictionaries. Receipts hold their checksum, so any change in one, even in a
key's name, makes users' results stale.
"""
