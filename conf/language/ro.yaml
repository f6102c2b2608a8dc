name: "ro"
treebanks: [Romanian-RRT]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "rom"
  subject: 1
  object: 2
  adposition: 2
  genitive: 2
  adjective: 2
  demonstrative: 6
  numeral: 1
