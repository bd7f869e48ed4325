# English into German. Model-written. The dative is left out, as "ihr" is also a possessive.
anaphors: [it]
rivals: [he, him, she, her, they, them]
forms:
  - [er, sie, es]
  - [ihn, sie, es]
handicaps: {es: 0.25} # chosen on development text
determiners:
  er: [der, den, dem, des, ein, einen, einem, eines, dieser, diesen, diesem, im, vom, zum]
  ihn: [der, den, dem, des, ein, einen, einem, eines, dieser, diesen, diesem, im, vom, zum]
  sie: [die, der, eine, einer, diese, dieser, zur]
  es: [das, dem, des, ein, einem, eines, dieses, diesem, im, vom, zum]
