"""Files that are translated into their own format: plain text, subtitles and tables."""
