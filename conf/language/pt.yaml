name: "pt"
treebanks: [Portuguese-Bosque, Portuguese-GSD]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "por"
  subject: 1
  object: 2
  adposition: 2
  genitive: 2
  adjective: 2
  demonstrative: 1
