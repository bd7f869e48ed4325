# English into Russian. Model-written. In the oblique cases the neuter is the masculine.
anaphors: [it, its]
rivals: [he, him, his, she, her, hers]
forms:
  - [он, она, оно]
  - [его, её]
  - [его, ее]
  - [него, неё]
  - [него, нее]
  - [ему, ей]
  - [нему, ней]
  - [нём, ней]
  - [нем, ней]
  - [ним, ней]
