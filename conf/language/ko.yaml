name: "ko"
treebanks: [Korean-GSD, Korean-Kaist]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "kor"
  subject: 1
  object: 1
  adposition: 1
  genitive: 1
  adjective: 1
  demonstrative: 1
  numeral: 1
