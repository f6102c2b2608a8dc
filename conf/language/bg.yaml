name: "bg"
treebanks: [Bulgarian-BTB]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "bul"
  subject: 3
  object: 2
  oblique: 1
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
