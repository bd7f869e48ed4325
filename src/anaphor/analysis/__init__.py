"""The library's front door: translating and scoring with any engine. It knows no workflow."""
