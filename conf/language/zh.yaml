name: "zh"
treebanks: [Chinese-GSD]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "mnd"
  subject: 1
  object: 2
  oblique: 2
  adposition: 4
  genitive: 1
  adjective: 1
  demonstrative: 1
  numeral: 1
