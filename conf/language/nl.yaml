name: "nl"
treebanks: [Dutch-Alpino, Dutch-LassySmall]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "dut"
  subject: 1
  object: 3
  oblique: 6
  adposition: 2
  genitive: 2
  adjective: 1
  demonstrative: 1
  numeral: 1
