name: lagrarelax
step: 50.0 # of the multipliers, in the first round
decay: 0.9
rounds: 44
sentences: 5000 # fit on no more of the tagged text than this
