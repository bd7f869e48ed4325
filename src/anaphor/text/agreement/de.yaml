# English into German. Model-written. The dative is left out, as "ihr" is also a possessive.
anaphors: [it]
rivals: [he, him, she, her, they, them]
forms:
  - [er, sie, es]
  - [ihn, sie, es]
