# The source side of every rule. Words are looked up by lemma, or by form where a tree has no lemmas.
name: English
labelled_by: model-labelled, but for LightVB, whose lemmas are those of Dorr et al. (2003)
classes:
  AspectV: begin begins began begun start starts started continue continues continued keep keeps kept stop stops stopped
    finish finishes finished cease ceases ceased
  ChangeOfStateV: turn turns turned become becomes became grow grows grew grown get gets got go goes went gone come comes
    came change changes changed break breaks broke broken fall falls fell fallen rise rises rose risen
  Complement: that whether if to
  DirectionP: in into out up down across through back away over past around off onto toward towards
  DirectionV: enter enters entered exit exits exited leave leaves left return returns returned ascend ascends ascended
    descend descends descended cross crosses crossed approach approaches approached arrive arrives arrived
  FunctionalDet: the a an this that these those some any each every
  FunctionalN: kind kinds sort sorts type types piece pieces lot lots number couple pair bit
  LightVB: be am is are was were been being 's ’s 're ’re 'm ’m do does did done doing give gives gave given giving have has
    had having make makes made making take takes took taken taking put puts putting
  LocationV: wear wears wore worn have has had hold holds held contain contains contained own owns owned carry carries
    carried possess possesses possessed
  ModalV: can could may might must shall should ought ca
  MotionV: run runs ran running walk walks walked walking swim swims swam fly flies flew flown drive drives drove driven
    ride rides rode ridden sail sails sailed march marches marched crawl crawls crawled climb climbs climbed jump jumps
    jumped rush rushes rushed float floats floated roll rolls rolled move moves moved
  Neg: not n't n’t never no
  Oblique: about at by for from in of on to with
  Pleonastic: it there
  PsychV: fear fears feared like likes liked love loves loved hate hates hated envy envies envied hope hopes hoped want wants
    wanted need needs needed believe believes believed doubt doubts doubted trust trusts trusted enjoy enjoys enjoyed miss
    misses missed regret regrets regretted admire admires admired respect respects respected worry worries worried pain
    pains pained surprise surprises surprised please pleases pleased annoy annoys annoyed frighten frightens frightened
    feel feels felt remember remembers remembered
  TenseV: will would wo 'll ’ll 'd ’d do does did have has had 've ’ve
derivations: # a rule with `as TABLE` applies only to words in that table; "*" stands for any other word
  noun: {believe: belief, admire: admiration, enjoy: enjoyment, feel: feeling, remember: memory, decide: decision, "*": "*"}
  state: {afraid: fear, jealous: jealousy, hungry: hunger, thirsty: thirst, angry: anger, ashamed: shame, proud: pride,
    lucky: luck, sleepy: sleep, sorry: regret, aware: knowledge, successful: success, hopeful: hope, careful: care}
  measure: {value: value, valued: value, price: price, priced: price, estimate: estimate, estimated: estimate, rate: rating,
    rated: rating, measure: size, measured: size, cap: limit, capped: limit}
  verb: {high: heightened, low: lowered, long: lengthened, short: shortened, wide: widened, deep: deepened, large: enlarged,
    strong: strengthened, weak: weakened, cutting: wound, cuttings: wound, decision: decide, choice: choose, visit: visit,
    walk: walk, look: look, use: use, attempt: attempt, promise: promise, answer: answer, speech: speak, effort: strive,
    place: occur, part: participate, in: enter, into: enter, out: exit, up: ascend, down: descend, across: cross,
    over: cross, through: traverse, back: return, away: leave, "off": leave, past: pass, around: circle, toward: approach,
    towards: approach}
  phrasal: {turn again: return, turn back: return, come again: return, come back: return, go back: return, get back: return,
    go up: rise, go down: descend, come down: descend, go in: enter, come in: enter, go out: exit, come out: exit,
    get out: exit, go away: leave, get up: rise}
  converse: {like: please, love: enchant, enjoy: delight, fear: frighten, miss: lack, need: lack}
  participle: {run: running, swim: swimming, drive: driving, ride: riding, move: moving, make: making, take: taking,
    give: giving, have: having, come: coming, get: getting, put: putting, use: using, "*": "*ing"}
  object: {i: me, he: him, she: her, we: us, they: them, who: whom, "*": "*"}
  stem: {"*": "*"}
