# Model-written.
pronouns: he she it they
stemmer: english
function_words: >-
  the and but nor for yet not all any some each every both few many much more most other such own same
  this that these those there here then than when where why how what which who whom whose you your yours
  him his she her hers its our ours they them their theirs mine myself yourself himself herself itself
  ourselves themselves are was were been being have has had having does did doing will would shall
  should can could may might must don doesn didn isn aren wasn weren won wouldn couldn shouldn haven hasn
  about above after again against before below between down during from into off once only out over
  through under until upon with within without because while also just very too now still even ever never
  yes please get got make see say said one two well really like
