defaults:
  - train
  - _self_

input: null # by default, the source's train split
output: null # by default, reordered.conllu in the job's folder
