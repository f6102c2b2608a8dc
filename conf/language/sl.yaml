name: "sl"
treebanks: [Slovenian-SSJ, Slovenian-SST]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "slo"
  subject: 1
  object: 2
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
