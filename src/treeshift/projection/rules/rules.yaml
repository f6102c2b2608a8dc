# A reconstruction of DUSTer's universal rules on UD trees. `paper` marks the nine that Dorr et al. (2003) print in
# their Table II, and those behind the examples of their Table I. The format is described in docs/duster.md.

# Light verb
psych-to-light-verb:
  divergence: light verb
  change: expansion
  paper: 1A
  example: I fear -> I LightVB fear
  match:
    - verb VERB (PsychV)
  rewrite:
    - light VERB (LightVB) from verb
    - verb NOUN compound:lvc of light as noun

verb-to-light-verb: # 1A for any verb: few of Hindi's light verbs translate a psych verb
  divergence: light verb
  change: expansion
  example: they support us -> they LightVB support us
  match:
    - verb VERB
  rewrite:
    - light VERB (LightVB) from verb
    - verb NOUN compound:lvc of light as noun

adjective-to-verb:
  divergence: light verb
  change: contraction
  paper: 1B
  example: our hand is high -> our hand heightened
  match:
    - adjective ADJ
    - copula (LightVB) cop of adjective
  rewrite:
    - adjective VERB (DirectionV) as verb

light-verb-to-verb:
  divergence: light verb
  change: contraction
  paper: Table I
  example: make cuttings -> wound
  match:
    - light VERB (LightVB)
    - noun NOUN obj of light
    - article? DET det of noun
  rewrite:
    - noun VERB as verb

# Manner
verb-to-motion:
  divergence: manner
  change: expansion
  paper: 2A
  example: I teach -> I MotionV teaching
  match:
    - verb VERB
    - subject nsubj of verb
    - no aux of verb
  rewrite:
    - subject of motion
    - motion VERB (MotionV) from verb
    - verb VERB advcl of motion as participle

verb-to-aspect: # 2A as UD has it: the verb of staying or going on is an auxiliary
  divergence: manner
  change: expansion
  paper: Table I
  example: the land mourns -> the land AspectV mourning
  match:
    - verb VERB
    - subject nsubj of verb
    - no aux of verb
  rewrite:
    - subject of verb
    - aspect AUX (AspectV) aux of verb
    - verb VERB as participle

absorb-modifier:
  divergence: manner
  change: contraction
  paper: 2B
  example: he turns again -> he returns
  match:
    - verb VERB (ChangeOfStateV)
    - modifier advmod|compound of verb
  rewrite:
    - verb (DirectionV) from verb+modifier as phrasal

absorb-particle: # 2B for any phrasal verb
  divergence: manner
  change: contraction
  example: they set up camp -> they set camp
  match:
    - verb VERB
    - particle ADP|ADV compound of verb
  rewrite:
    - verb from verb+particle

# Structural
mark-object:
  divergence: structural
  change: expansion
  paper: 3A
  example: I forsake thee -> I forsake Oblique thee
  match:
    - object NOUN|PROPN|PRON obj|iobj
    - no case of object
  rewrite:
    - marker ADP (Oblique) case of object
    - object

mark-subject:
  divergence: structural
  change: expansion
  example: Ram read it -> Oblique Ram read it
  match:
    - verb VERB
    - subject NOUN|PROPN nsubj of verb
    - object obj|ccomp of verb
    - no case of subject
  rewrite:
    - marker ADP (Oblique) case of subject
    - subject of verb
    - verb
    - object of verb

mark-compound:
  divergence: structural
  change: expansion
  example: the sports field -> the field Oblique sports
  match:
    - noun NOUN
    - modifier NOUN compound of noun
  rewrite:
    - noun
    - marker ADP (Oblique) case of modifier
    - modifier nmod of noun

mark-clause:
  divergence: structural
  change: expansion
  example: he said it works -> he said Complement it works
  match:
    - clause ccomp
    - no mark of clause
  rewrite:
    - marker SCONJ (Complement) mark of clause
    - clause

add-classifier:
  divergence: structural
  change: expansion
  example: three books -> three FunctionalN books
  match:
    - noun NOUN
    - number NUM nummod of noun
  rewrite:
    - number nummod of classifier
    - classifier NOUN (FunctionalN) clf of noun
    - noun

unmark-oblique:
  divergence: structural
  change: contraction
  paper: 3B
  example: I search for him -> I search him
  match:
    - verb VERB
    - argument obl of verb
    - marker (Oblique) case of argument
    - no obj of verb
  rewrite:
    - verb
    - argument obj of verb

drop-article:
  divergence: structural
  change: contraction
  example: the land mourns -> land mourns
  match:
    - noun
    - article (FunctionalDet) "the" det of noun
  rewrite:
    - noun

drop-pleonastic:
  divergence: structural
  change: contraction
  example: there are books -> are books
  match:
    - verb
    - dummy (Pleonastic) expl of verb
  rewrite:
    - verb

drop-tense:
  divergence: structural
  change: contraction
  example: he has left -> he left
  match:
    - verb
    - tense (TenseV) aux of verb
  rewrite:
    - verb

# Categorial
adjective-to-noun:
  divergence: categorial
  paper: "4"
  example: I am jealous -> I LightVB jealousy
  match:
    - adjective ADJ
    - copula (LightVB) cop of adjective
  rewrite:
    - light VERB (LightVB) from copula
    - adjective NOUN obj of light as state

adjective-to-dative:
  divergence: categorial
  paper: Table I
  example: I am afraid -> Oblique me fear be
  match:
    - adjective ADJ
    - copula (LightVB) cop of adjective
    - subject nsubj of adjective
  rewrite:
    - marker ADP (Oblique) case of subject
    - subject obl of copula as object
    - adjective NOUN nsubj of copula as state
    - copula VERB "be"

compound-to-genitive:
  divergence: categorial
  example: the sports field -> the sports field, with sports as nmod
  match:
    - modifier NOUN|PROPN compound
  rewrite:
    - modifier nmod

negation-to-verb: # for languages that negate with a verb, such as Arabic's laysa
  divergence: categorial
  example: he is not ill -> he Neg ill
  match:
    - predicate
    - copula cop of predicate
    - negation (Neg) advmod of predicate
  rewrite:
    - negative AUX (Neg) cop of predicate from copula+negation
    - predicate

# Head swapping
motion-to-direction:
  divergence: head swapping
  paper: "5"
  example: I run in -> I enter running
  match:
    - verb VERB (MotionV)
    - direction (DirectionP) advmod|compound of verb
  rewrite:
    - direction VERB (DirectionV) as verb
    - verb VERB advcl of direction as participle

path-to-direction: # 5 with a goal, whose preposition UD hangs on the noun
  divergence: head swapping
  example: I run into the room -> I enter running the room
  match:
    - verb VERB (MotionV)
    - goal obl of verb
    - direction (DirectionP) case of goal
  rewrite:
    - direction VERB (DirectionV) as verb
    - verb VERB advcl of direction as participle
    - goal of direction

measure-to-noun:
  divergence: head swapping
  paper: Table I
  example: the book was valued at 600 rupees -> the book value LightVB 600 rupees
  match:
    - verb VERB
    - passive (LightVB) aux of verb
    - amount obl of verb
    - marker (Oblique) case of amount
    - number nummod of amount
    - subject? nsubj of verb
  rewrite:
    - subject nmod of verb
    - verb NOUN nsubj of amount as measure
    - copula AUX (LightVB) cop of amount from passive
    - number nummod of amount
    - amount

modal-to-verb:
  divergence: head swapping
  example: I can swim -> I can swim, with can as the head
  match:
    - verb VERB
    - modal (ModalV) aux of verb
    - subject? nsubj of verb
  rewrite:
    - subject of modal
    - modal VERB (ModalV)
    - verb xcomp of modal
  raises: advcl advmod aux cc conj mark parataxis punct

quotation-to-complement:
  divergence: head swapping
  example: it works he said -> he said it works
  match:
    - quotation
    - verb VERB "say|says|said|tell|tells|told|add|adds|added|explain|explained|write|wrote|note|noted" parataxis of quotation
  rewrite:
    - verb
    - quotation ccomp of verb
  raises: []

copula-to-verb:
  divergence: head swapping
  example: she is in Rome -> she is in Rome, with is as the head
  match:
    - place
    - copula (LightVB) cop of place
    - marker (Oblique) case of place
    - subject? nsubj of place
  rewrite:
    - subject of copula
    - copula VERB (LocationV)
    - marker of place
    - place obl of copula
  raises: advcl advmod aux cc conj mark parataxis punct obl

# Thematic
holder-to-place:
  divergence: thematic
  paper: "6"
  example: he wears it -> it LocationV Oblique him
  match:
    - verb VERB (LocationV)
    - subject nsubj of verb
    - object obj of verb
  rewrite:
    - object nsubj of place
    - place VERB (LocationV) from verb
    - marker ADP (Oblique) case of subject
    - subject obl of place as object

experiencer-to-dative: # 6 for verbs like Spanish gustar
  divergence: thematic
  example: I like it -> it please Oblique me
  match:
    - verb VERB (PsychV)
    - subject nsubj of verb
    - object obj of verb
  rewrite:
    - object nsubj of verb
    - verb VERB (PsychV) as converse
    - marker ADP (Oblique) case of subject
    - subject obl of verb as object

passive-to-dative:
  divergence: thematic
  paper: Table I
  example: I am pained -> Oblique me pain they
  match:
    - verb VERB (PsychV)
    - passive "be" aux of verb
    - subject nsubj:pass of verb
  rewrite:
    - marker ADP (Oblique) case of subject
    - subject obl of verb as object
    - verb VERB as stem
    - dummy PRON "they" nsubj of verb
