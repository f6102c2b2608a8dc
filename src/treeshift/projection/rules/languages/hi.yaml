name: Hindi
labelled_by: model-labelled; the lemmas of LightVB are those of Dorr et al. (2003), and देना
classes:
  AspectV: रहा रही रहे रहीं रहता रहती रहते चुका चुकी चुके
  ChangeOfStateV: बनना बनता बनती बनते बना बनी बने बदलना बदला बदली बदले बढ़ना बढ़ा बढ़ी बढ़े घटना घटा टूटा
  Complement: कि
  DirectionP: अंदर बाहर ऊपर नीचे पार ओर तरफ वापस
  DirectionV: लौटना लौटता लौटती लौटते लौटा लौटी लौटे लौट निकलना निकला निकली निकले निकल घुसा घुसे घुस चढ़ा चढ़े चढ़ उतरा उतरे उतर
    पहुंचा पहुंची पहुंचे पहुंच
  FunctionalDet: एक इस उस इन उन इसी उसी कई कुछ किसी कोई हर सभी प्रत्येक
  FunctionalN: तरह प्रकार किस्म
  LightVB: करना करने करनी करता करती करते करतीं कर करके करें करे करो करेगा करेगी करेंगे करेंगी करूंगा किया किए किये कीं
    है हैं था थी थे थीं होना होने होनी होता होती होते हो हों हुआ हुई हुए हुईं हुयी हुये होगा होगी होंगे होंगी होकर
    देना देने देनी देता देती देते दे दें दिया दी दिए दिये दीं देगा देगी देंगे देकर
    लेना लेने लेनी लेता लेती लेते ले लें लिया ली लेगा लेगी लेंगे
    बनाना बनाने बनाता बनाती बनाते बनाया बनाई बनायी बनाए बनाये
    लगना लगने लगता लगती लगते लगा लगी लगे लगाना लगाने लगाता लगाते लगाया लगाई लगाए
    डालना डालने डालता डालती डालते डाला डाली डाले डाल
    रखना रखने रखता रखती रखते रखा रखी रखे रख कराना कराने कराता कराती कराते कराया कराई
  LocationV: है हैं था थी थे थीं
  ModalV: सकता सकती सकते सका सकी सके सकें सकेगा सकेगी सकेंगे चाहिए पड़ा पड़ी पड़े पड़ता पड़ती पड़ते पड़ेगा पाया पाए पाता पाते
  MotionV: चलना चलता चलती चलते चला चली चले चल फिरता फिरती फिरते दौड़ा दौड़ते भागा भागे उड़ा
  Neg: नहीं न ना मत
  Oblique: के की का में से को ने पर तक द्वारा मुझे हमें उसे उन्हें तुम्हें
  Pleonastic: यह ऐसा वे
  PsychV: डरना डरता डरती डरते चाहना चाहता चाहती चाहते पसंद भाता भाती भाते
  TenseV: है हैं था थी थे थीं हूं हूँ गया गयी गई गए गये गईं गयीं जा जाता जाती जाते जाना जाने जानी जाए जाये जाएं जाएगा जाएगी जाएंगे जायेगा
order:
  before: cc mark nsubj csubj advcl obl iobj obj xcomp advmod acl nmod det nummod amod compound
  after: flat fixed aux cop case appos acl:relcl ccomp
  free: acl
function_words:
  - {upos: PRON, deprel: obj, head: right, words: मुझे हमें उसे उन्हें तुम्हें जिसे जिन्हें}
  - upos: ADP
    deprel: case
    head: left
    classes: Oblique
    words: वाला वाली वाले सहित बाद साथ पास लिए लिये बारे अनुसार बजाय खिलाफ दौरान जरिए तहत बावजूद अलावा मुताबिक विरुद्ध
    phrases: के साथ, के बाद, के बीच, के पास, के कारण, के प्रति, के बाहर, के नीचे, के निकट, के बिना, के पहले, के अंदर, के भीतर, के ऊपर,
      के पीछे, के सामने, के रूप में, के तौर पर, के आधार पर, के माध्यम से, की ओर, की तरफ, की तरह, की वजह से, की अपेक्षा, की तुलना में,
      से पहले, से बाहर, से लेकर, को लेकर
  - {upos: AUX, deprel: aux, head: left, classes: TenseV AspectV ModalV}
  - {upos: PART, deprel: discourse, head: left, words: भी ही भर}
  - {upos: PART, deprel: advmod, head: right, classes: Neg}
  - {upos: SCONJ, deprel: mark, head: right, classes: Complement, words: जब तो यदि अगर इसलिए हालांकि क्योंकि जबकि चाहे ताकि बल्कि तब}
  - {upos: CCONJ, deprel: cc, head: right, words: और लेकिन या एवं तथा अथवा परंतु किंतु मगर व}
  - {upos: DET, deprel: det, head: right, classes: FunctionalDet}
  - {upos: PRON, deprel: "nmod:poss", head: right, words: अपना अपनी अपने उसका उसकी उनका उनकी इसका इसकी मेरा मेरी हमारा हमारी जिसका जिसकी}
  - {upos: PRON, deprel: nsubj, head: right, words: जो जिसने जिन्होंने}
  - {upos: PRON, deprel: obl, head: right, words: जिसमें जिनमें जहां}
compound_head: last
unlinked: {upos: NOUN, deprel: obl, head: right}
rules: measure-to-noun passive-to-dative adjective-to-dative quotation-to-complement copula-to-verb absorb-modifier
  verb-to-aspect drop-article drop-pleonastic drop-tense verb-to-light-verb
