name: "fr"
treebanks: [French-GSD]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "fre"
  subject: 1
  object: 2
  oblique: 1
  adposition: 2
  genitive: 2
  adjective: 2
  demonstrative: 1
  numeral: 1
