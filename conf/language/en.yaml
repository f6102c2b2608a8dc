name: "en"
treebanks: [English-EWT]
# M over the 25 held-out languages, with their dev splits as text, from `treeshift similarity`.
similarity_range: [-4.311, -2.703]
wals: # WALS Online v2020.4 (Dryer and Haspelmath, CC BY 4.0), language "eng"
  subject: 1
  object: 2
  oblique: 1
  adposition: 2
  genitive: 3
  adjective: 1
  demonstrative: 1
  numeral: 1
