"""Subtitles: finding their cues, joining those into sentences, and writing translations back."""
