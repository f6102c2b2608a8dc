# For text whose clitics (و, ب, ل, ها ...) are split off as words, as UD has them.
name: Arabic
labelled_by: model-labelled
classes:
  AspectV: ظل ظلت يظل تظل زال زالت يزال تزال بدأ بدأت يبدأ تبدأ استمر استمرت يستمر
  ChangeOfStateV: أصبح أصبحت يصبح تصبح صار صارت يصير تحول تحولت يتحول تغير تغيرت
  Complement: أن أنّ بأن كأن
  DirectionP: إلى نحو عبر داخل خارج فوق تحت
  DirectionV: دخل دخلت يدخل تدخل خرج خرجت يخرج عاد عادت يعود تعود رجع صعد يصعد نزل ينزل ارتفع ارتفعت يرتفع انخفض انخفضت غادر غادرت
  FunctionalDet: هذا هذه تلك هؤلاء كل أي بعض أحد إحدى عدة جميع أغلب
  FunctionalN: نوع أنواع عدد العديد الكثير
  LightVB: قام قامت قاموا يقوم تقوم القيام تم تمت يتم تتم أخذ أخذت يأخذ اتخذ اتخذت يتخذ أجرى أجرت جرى يجري أعطى وضع
  LocationV: يوجد توجد يقع تقع لدى لدي
  ModalV: يمكن يمكنه يجب ينبغي يستطيع تستطيع استطاع
  MotionV: ذهب ذهبت يذهب جاء جاءت يأتي أتى سار يسير مشى يمشي ركض يركض طار يطير
  Neg: لا لم لن غير ليس ليست
  Oblique: من في ب ل على إلى عن مع ك بين خلال بعد قبل مثل حتى حول منذ عند تحت عبر ضد داخل دون أمام وراء تجاه مقابل لدى علي إلي
  Pleonastic: هناك هنالك ثمة
  PsychV: يعجب تعجب أعجب يحب تحب أحب يخشى تخشى يخاف يكره يريد تريد يشعر تشعر
  TenseV: س سوف قد لقد
order:
  before: cc mark case aux cop det nummod
  after: flat fixed nmod:poss compound amod obj iobj xcomp nmod obl appos acl ccomp
function_words:
  - {upos: ADP, deprel: case, head: right, classes: Oblique, phrases: 'ب النسبة ل, ب النسبة إلى, على الرغم من, ب الرغم من, ب الإضافة إلى'}
  - {upos: PART, deprel: aux, head: right, classes: TenseV, words: إن ف}
  - {upos: AUX, deprel: cop, head: right, words: كان كانت كانوا يكون تكون يكن تكن كنت ليس ليست}
  - {upos: PART, deprel: advmod, head: right, classes: Neg}
  - {upos: DET, deprel: det, head: right, classes: FunctionalDet}
  - {upos: SCONJ, deprel: mark, head: right, classes: Complement, words: لكن عندما حيث إذا مما فيما كي لكي إذ لأن بينما كما لو}
  - {upos: CCONJ, deprel: cc, head: right, words: و أو بل أم ثم}
  - {upos: PRON, deprel: nsubj, head: right, words: الذي التي الذين اللذان اللتان اللاتي}
  - {upos: PRON, deprel: nmod, head: left, words: ه ها هم هما هن نا ي ني كم}
compound_head: first
unlinked: {upos: NOUN, deprel: nmod, head: left}
rules: adjective-to-verb absorb-modifier quotation-to-complement modal-to-verb copula-to-verb compound-to-genitive mark-clause
  drop-article drop-tense drop-pleonastic
