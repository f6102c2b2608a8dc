name: "da"
treebanks: [Danish-DDT]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "dsh"
  subject: 1
  object: 2
  oblique: 1
  adposition: 2
  genitive: 1
  adjective: 1
  demonstrative: 1
  numeral: 1
