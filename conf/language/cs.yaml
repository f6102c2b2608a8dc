name: "cs"
treebanks: [Czech-PDT, Czech-CAC, Czech-CLTT, Czech-FicTree]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "cze"
  subject: 1
  object: 2
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
