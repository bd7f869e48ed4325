"""Writing translations back into plain text and tables. Subtitles have a package of their own."""
