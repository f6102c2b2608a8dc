name: Spanish
labelled_by: model-labelled
classes:
  AspectV: sigue siguen seguía seguían siguió continúa continúan continuó lleva llevan llevaba suele suelen solía acaba acaban
  ChangeOfStateV: convertir convierte convierten convirtió convertido volverse quedar queda quedan quedó cambiar cambia cambió
    crecer crece creció
  Complement: que si
  DirectionP: hacia hasta desde dentro fuera arriba abajo atrás
  DirectionV: entrar entra entro entran entró entraron salir sale salen salió salieron subir sube suben subió subieron bajar baja
    bajan bajó bajaron volver vuelve vuelven volvió volvieron regresar regresa regresó regresaron cruzar cruza cruzó cruzaron
    atravesar atraviesa atravesó
  FunctionalDet: el la los las un una unos unas este esta estos estas ese esa esos esas aquel aquella cada su sus mi mis tu tus
    nuestro nuestra nuestros nuestras cualquier algún alguna ningún ninguna
  FunctionalN: tipo tipos clase especie par montón
  LightVB: tener tengo tiene tenemos tienen tenía tenían tuvo tuvieron tenido hacer hago hace hacen hacía hizo hicieron hecho dar
    doy da dan daba dio dieron dado tomar toma toman tomó tomaron tomado poner pone ponen puso pusieron puesto
  LocationV: estar está están estaba estaban estuvo hay había queda quedan
  ModalV: poder puedo puede podemos pueden podía podían pudo pudieron podría podrían podrá pueda puedan deber debo debe debemos
    deben debía debían debería deberían
  MotionV: ir voy va vamos van iba iban andar ando anda andan andaba venir viene vienen vino correr corre corrió caminar camina
  Neg: no nunca jamás tampoco
  Oblique: a al de del en con por para sobre entre sin contra desde hasta hacia durante tras mediante bajo según ante
  Pleonastic: se me nos te le les
  PsychV: gustar gusta gustan gustaba gustó gustaría encantar encanta encantan encantó asusta asustan falta faltan complace
  TenseV: haber he has ha hemos han había habían habrá habrán habría habrían haya hayan hubiera hubieran
order:
  before: cc mark nsubj case aux cop det nmod:poss nummod
  after: flat fixed compound amod obj iobj xcomp nmod appos acl ccomp
  free: amod nsubj
function_words:
  - upos: ADP
    deprel: case
    head: right
    classes: Oblique
    words: como
    phrases: a través de, a pesar de, a partir de, a lo largo de, debido a, junto a, junto con, acerca de, frente a, en lugar de,
      en vez de, a causa de, con respecto a, en cuanto a, de acuerdo con, a diferencia de, gracias a, por medio de
  - upos: ADP
    deprel: mark
    head: right
    phrases: sin embargo, no obstante, por supuesto, por lo tanto, por tanto, por ejemplo, es decir, a menudo, a veces, a continuación,
      en general, de hecho, a lo mejor, a el menos, ya que, mientras que, para que, puesto que, dado que, así que, a medida que,
      de modo que, a pesar de que, hasta que
  - upos: DET
    deprel: det
    head: right
    classes: FunctionalDet
    words: lo todo todos toda todas otro otra otros otras muchos muchas varios varias algunos algunas
  - {upos: AUX, deprel: aux, head: right, classes: TenseV ModalV, words: está están estaba estaban estamos estar sido}
  - {upos: AUX, deprel: cop, head: right, words: es son era eran fue fueron ser será serán sería serían sea sean siendo}
  - {upos: PRON, deprel: expl, head: right, classes: Pleonastic}
  - {upos: ADV, deprel: advmod, head: right, classes: Neg, words: muy tan más}
  - {upos: SCONJ, deprel: mark, head: right, classes: Complement, words: aunque porque cuando pues mientras}
  - {upos: CCONJ, deprel: cc, head: right, words: y e o u ni pero sino}
compound_head: first
unlinked: {upos: NOUN, deprel: nmod, head: left}
rules: experiencer-to-dative motion-to-direction path-to-direction absorb-modifier adjective-to-noun
  mark-compound compound-to-genitive mark-clause drop-pleonastic psych-to-light-verb
