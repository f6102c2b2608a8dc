name: "no"
treebanks: [Norwegian-Bokmaal, Norwegian-Nynorsk]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "nor"
  subject: 1
  object: 2
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
