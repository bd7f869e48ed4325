# English into French. Model-written. Object pronouns are left out, as they are spelt like articles.
anaphors: [it, they]
rivals: [he, she, her, there]
forms:
  - [il, elle]
  - [ils, elles]
determiners:
  il: [le, un, du, au, ce, cet]
  elle: [la, une, cette]
