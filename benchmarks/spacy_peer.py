"""Print the words a second at which spaCy's smallest English model tags and parses a file with a text on each line.

It runs in spaCy's own environment. Loading, reading and writing are not timed.
"""

import json
import sys
import time
from pathlib import Path

import spacy

if __name__ == "__main__":
    texts = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    rates = {}
    for processes in (1, 2):
        start = time.perf_counter()
        words = sum(map(len, pipeline.pipe(texts, n_process=processes)))
        rates[processes] = words / (time.perf_counter() - start)
    print(json.dumps({"version": spacy.__version__, "rates": rates}))
