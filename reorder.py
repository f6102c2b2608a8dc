"""Reorder a treebank: python reorder.py target=ja input=en.conllu output=en-as-ja.conllu"""

from treeshift.experiment.entry import main

if __name__ == "__main__":
    main("reorder")
