"""CTranslate2, on a folder that `anaphor export` wrote."""
