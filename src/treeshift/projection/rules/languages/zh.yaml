# Traditional and simplified characters.
name: Chinese
labelled_by: model-labelled
classes:
  AspectV: 了 著 着 過 过
  ChangeOfStateV: 變 变 變成 变成 成為 成为 變得 变得 改變 改变
  Complement: 的話 的话 時 时 後 后
  DirectionP: 中 上 下 裡 里 內 内 外 前 之間 之间 之下 之前 之後 之后 以來 以来 間 间
  DirectionV: 進 进 進入 进入 出 回 回到 返回 離開 离开 上升 下降 穿過 穿过 升高
  FunctionalDet: 這 这 那 這些 这些 那些 該 该 每 某 所有 任何 其他 另
  FunctionalN: 個 个 位 種 种 次 名 件 家 部 項 项 座 場 场 條 条 張 张 隻 只 本 份 段 篇 批 艘 輛 辆
  LightVB: 做 作 作出 做出 進行 进行 有 給 给 加以 予以 感到
  LocationV: 在 位於 位于 有
  ModalV: 能 能夠 能够 可 可以 可能 應該 应该 應 应 要 必須 必须 不能 不會 不会
  MotionV: 走 跑 飛 飞 游 爬 跳 去 來 来
  Neg: 不 未 沒 没 別 别
  Oblique: 在 對 对 從 从 把 向 比 跟 因 據 据 根據 根据 通過 通过 由 關於 关于 對於 对于
  Pleonastic: 它
  PsychV: 喜歡 喜欢 害怕 擔心 担心 愛 爱 恨 希望 相信 覺得 觉得
  TenseV: 會 会 被
order:
  before: cc mark advcl nsubj csubj case obl advmod aux cop nmod acl det nummod clf amod compound
  after: flat fixed iobj obj xcomp ccomp appos
  free: xcomp
function_words:
  - {upos: PART, deprel: case, head: left, words: 的 之 地 得}
  - {upos: ADP, deprel: "case:loc", head: left, classes: DirectionP}
  - {upos: ADP, deprel: mark, head: left, classes: Complement}
  - {upos: ADP, deprel: case, head: right, classes: Oblique}
  - {upos: AUX, deprel: aux, head: left, classes: AspectV, words: 於 于 為 为 到 起來 起来}
  - {upos: AUX, deprel: aux, head: right, classes: TenseV ModalV}
  - {upos: AUX, deprel: cop, head: right, words: 是}
  - {upos: ADV, deprel: advmod, head: right, classes: Neg, words: 也 就 都 還 还 將 将 已 已經 已经 曾 正 才 很 最 更 並 并 所 來 来 以 卻 却 則 则}
  - {upos: SCONJ, deprel: mark, head: right, words: 但 但是 而 當 当 因為 因为 如果 由於 由于 雖然 虽然 即使 為了 为了 所以}
  - {upos: CCONJ, deprel: cc, head: right, words: 和 與 与 及 以及 或 或者}
  - {upos: NOUN, deprel: clf, head: right, classes: FunctionalN}
  - {upos: DET, deprel: det, head: right, classes: FunctionalDet}
  - {upos: NUM, deprel: nummod, head: right, words: 一}
compound_head: last
unlinked: {upos: NOUN, deprel: compound, head: right}
rules: adjective-to-verb quotation-to-complement add-classifier unmark-oblique drop-tense verb-to-light-verb
