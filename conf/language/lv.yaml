name: "lv"
treebanks: [Latvian-LVTB]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "lat"
  subject: 3
  object: 2
  adposition: 2
  genitive: 1
  adjective: 1
  demonstrative: 1
  numeral: 1
