# What can be said next, in any language. A move is drawn by its weight from those that the story
# so far allows, and is worded by one of its patterns. Its keys say how it fills their slots:
#
#   new:     a word that the document has not used
#   named:   a new word, or one that the document has named before
#   recalled: the word last named in that slot, at most three sentences back
#   fixed:   this very word, provided that the slot has not been used
#   forgets: slots that cannot be recalled until they are named again
#   then:    the next sentence, which names the same word; this sentence points forward to it

# Slots that have one word throughout a document.
constant: [i, you]

moves:
  # A thing is named.
  - {weight: 5, new: [thing, place], named: [i], patterns: [i_have_thing, there_is_thing]}
  - {weight: 3, new: [thing, verb], named: [person], patterns: [person_did_thing]}
  - {weight: 2, new: [thing], named: [person], patterns: [person_has_thing]}
  - {weight: 2, new: [adjective], named: [thing], patterns: [thing_is]}
  - {weight: 1, new: [place], named: [thing], patterns: [thing_at]}
  - {weight: 1, named: [thing], patterns: [where_is_thing]}
  - {weight: 2, new: [verb], named: [thing, i], patterns: [i_want_thing]}
  - {weight: 3, new: [verb], named: [thing], recalled: [person], patterns: [he_did_thing]}
  - {weight: 8, new: [verb], named: [thing], recalled: [you], patterns: [can_you_thing]}
  - {weight: 3, named: [thing, you, i], forgets: [person], patterns: [i_need_thing]}

  # "It", as subject and as object.
  - {weight: 22, new: [adjective], named: [i], recalled: [thing], patterns: [it_is, is_it, i_think_it]}
  - {weight: 4, new: [place], recalled: [thing], patterns: [it_at]}
  - {weight: 4, new: [adjective], named: [person], recalled: [thing], patterns: [person_says_it]}
  - {weight: 11, new: [verb], named: [i], recalled: [thing], patterns: [i_want_it, who_wants_it]}
  - {weight: 4, new: [verb], named: [person], recalled: [thing], patterns: [person_did_it]}
  - {weight: 6, new: [verb], recalled: [thing, person], patterns: [he_wants_it]}
  - {weight: 16, new: [verb], recalled: [thing, you], patterns: [can_you_it]}
  - {weight: 14, new: [verb], recalled: [thing, we], patterns: [we_must_it]}

  # People and plurals, which also come between "it" and its antecedent.
  - {weight: 4, new: [place], named: [person], patterns: [person_waits]}
  - {weight: 3, named: [person], patterns: [person_is_tired]}
  - {weight: 5, new: [place], recalled: [person], patterns: [he_works]}
  - {weight: 3, named: [i], recalled: [person], patterns: [i_know_him]}
  - {weight: 3, new: [adjective], named: [things], patterns: [things_are]}
  - {weight: 3, new: [verb], named: [person, things], patterns: [person_did_things]}
  - {weight: 4, new: [place], recalled: [things], patterns: [they_at]}
  - {weight: 4, new: [verb], named: [i], recalled: [things], patterns: [i_must_them]}

  # "You" and "we".
  - {weight: 3, new: [you], forgets: [person], patterns: [greeting]}
  - {weight: 10, recalled: [you], patterns: [do_you_have_time]}
  - {weight: 10, new: [place], recalled: [you], patterns: [are_you_at]}
  - {weight: 2, new: [place], fixed: {we: inclusive}, patterns: [let_us_meet]}
  - {weight: 2, new: [place], named: [person, i], fixed: {we: exclusive}, patterns: [person_and_i]}
  - {weight: 18, recalled: [we], patterns: [we_have_no_time]}

  # Cataphora. These sentences, and no others, end in a colon.
  - weight: 3
    new: [thing]
    patterns: [here_it_is]
    then: {patterns: [thing_from_market]}
  - weight: 3
    new: [thing]
    named: [i]
    patterns: [i_see_it]
    then: {new: [place], patterns: [thing_at]}
  - weight: 1
    new: [person]
    patterns: [here_he_comes]
    then: {patterns: [person_is_back]}
  - weight: 1
    new: [things]
    patterns: [here_they_are]
    then: {patterns: [things_from_shop]}
