name: "it"
treebanks: [Italian-ISDT]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "ita"
  subject: 3
  object: 2
  adposition: 2
  genitive: 2
  adjective: 2
  demonstrative: 1
  numeral: 1
