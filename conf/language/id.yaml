name: "id"
treebanks: [Indonesian-GSD]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "ind"
  subject: 1
  object: 2
  oblique: 1
  adposition: 2
  genitive: 2
  adjective: 2
  demonstrative: 2
  numeral: 1
