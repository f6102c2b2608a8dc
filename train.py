"""Train and test a parser: python train.py target=ja method=cursor"""

from treeshift.experiment.entry import main

if __name__ == "__main__":
    main("train")
