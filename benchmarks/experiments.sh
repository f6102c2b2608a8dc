#!/usr/bin/env bash
# The runs behind docs/results.md. Run it again to go on after an interruption.
# Usage: benchmarks/experiments.sh GROUP [OVERRIDE...]     Runs go to $RUNS/GROUP, by default runs/GROUP.
set -euo pipefail
group=$1
shift
overrides=("$@")
runs=${RUNS:-runs}

tuning=sl,cs,ro,zh,ja
held_out=no,sv,fr,pt,da,es,it,hr,ca,pl,uk,nl,bg,ru,de,he,sk,id,lv,fi,et,ar,la,ko,hi
five=ja,hi,de,ar,sv

sweep() { python train.py -m output_dir="$runs/$group" ud_rules=false "$@" "${overrides[@]}"; }

case $group in
  languages) sweep target=$tuning,$held_out method=cursor,baseline ;;
  ensemble) sweep target=$tuning,$held_out method=cursor_ensemble ga.top_k=1 ;;
  ensemble_k3) sweep method=cursor_ensemble target=$held_out ;;
  parsers)
    sweep target=$five encoder=rnn,selfatt decoder=stack method=cursor,baseline
    sweep target=$five encoder=selfatt method=cursor,baseline
    ;;
  top_k) sweep ga.top_k=2,3,4 target=$five ;;
  competitors) sweep method=minidiver,lagrarelax,cursor_ensemble target=$five ;;
  # Its 11,000 words would give only eight steps an epoch at the default batch size.
  hebrew) sweep source=he method=cursor,baseline target=$five batch_words=300 trainer.max_epochs=20 ;;
  sweep) sweep target=ja tuning=true ga.population=5,10,20 ga.generations=5,10,20 ga.mutation_rate=0.5,0.8,1.0 ;;
  grammar) sweep method=grammar target=$tuning,$held_out ;;
  best)
    sweep experiment=best label=best target=$held_out,$tuning
    sweep experiment=best method=baseline target=$held_out,$tuning
    ;;
  seeds) sweep experiment=best label=best seed=2,3 target=$five ;;
  text) sweep experiment=best label=best target=cs,ko data.text_sentences=50,200,1000 ;;
  unseen)
    for pair in sl:Slovenian ro:Romanian ja:Japanese; do
      code=${pair%:*} folder=$TREESHIFT_DATA/UD_${pair#*:} swapped=$runs/swapped
      python "$(dirname "$0")/swap_letters.py" "$swapped" "$folder"-*/*-ud-{dev,test}.conllu*
      python train.py experiment=best label=swapped ud_rules=false target="$code" output_dir="$runs/unseen/$code" \
        target.text="$swapped/$code-dev.conllu" target.test="$swapped/$code-test.conllu" "${overrides[@]}"
    done
    ;;
  # This takes the folder of tuning treebanks as its argument. Each base is trained for a short while.
  ablation)
    ablate() {
      local name=$1 settings=()
      for setting in trainer.max_epochs=2 method.adaptation.rounds=0 method.neighbours.count=0 \
        method.base="$runs/ablation/$name/base" "${@:2}"; do settings+=(--set "$setting"); done
      python "$(dirname "$0")/small_languages.py" "${overrides[0]}" words --runs "$runs/ablation/$name" "${settings[@]}"
    }
    ablate whole
    ablate no_ciphers method.pretraining.enciphered_words=0
    ablate no_reordering method.pretraining.{plain,enciphered,unencoded}.reordered=0
    ablate no_encoder 'features.models=[]'
    ablate one_encoder 'features.models=[FacebookAI/xlm-roberta-base]'
    ablate english 'source.languages=[en]' trainer.max_epochs=9
    ;;
  *) echo "unknown group: $group" >&2 && exit 2 ;;
esac
