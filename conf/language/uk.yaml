name: "uk"
treebanks: [Ukrainian-IU]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "ukr"
  subject: 1
  object: 2
  adposition: 2
  adjective: 1
  demonstrative: 1
  numeral: 1
