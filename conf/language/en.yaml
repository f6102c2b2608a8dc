name: "en"
treebanks: [English-EWT]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "eng"
  subject: 1
  object: 2
  oblique: 1
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
