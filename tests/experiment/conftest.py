import pytest
from jobs import SAMPLE

import treeshift


@pytest.fixture(scope="session")
def slices(tmp_path_factory):
    """The first sentences of each of the sample's files."""
    folder = tmp_path_factory.mktemp("slices")
    for name, count in {"en-train": 40, "en-dev": 15, "ja-text": 30, "ja-test": 16}.items():
        treeshift.write(treeshift.read(SAMPLE / f"{name}.conllu")[:count], folder / f"{name}.conllu")
    return folder


@pytest.fixture(scope="session")
def quick(tmp_path_factory):
    """Overrides for tiny networks. The cache is shared by the tests that do not name their own."""
    sizes = ["size.rnn.hidden=8", "size.rnn.layers=1", "size.arc=8", "size.label=8", "batch_words=60"]
    cache = tmp_path_factory.mktemp("cache")
    return ["experiment=debug", *sizes, "trainer=cpu", "trainer.precision=32-true", "logger=none", f"cache_dir={cache}"]


@pytest.fixture(scope="session")
def tiny(quick, slices):
    """Overrides for a whole job on a user's own files."""
    files = {"source.train": "en-train", "source.dev": "en-dev", "target.text": "ja-text", "target.test": "ja-test"}
    return [*quick, "source=custom", "target=custom", *(f"{key}={slices / name}.conllu" for key, name in files.items())]


@pytest.fixture(scope="session")
def release(tmp_path_factory, slices):
    """A folder laid out like UD's, with the slices under the names of real treebanks."""
    root = tmp_path_factory.mktemp("ud")
    trees = treeshift.read(SAMPLE / "ja-test.conllu")
    splits = {"English-EWT": {split: treeshift.read(slices / f"en-{split}.conllu") for split in ("train", "dev")}}
    names = ("Slovenian-SSJ", "Czech-CAC", "Romanian-RRT", "Chinese-GSD", "Japanese-GSD", "Hindi-PUD", "Hebrew-HTB")
    for start, name in enumerate((*names, "Norwegian-Bokmaal", "Norwegian-Nynorsk")):
        splits[name] = {"dev": trees[start : start + 20], "test": trees[start + 20 : start + 30]}
    for name, own in splits.items():
        for split, sentences in own.items():
            treeshift.write(sentences, root / f"UD_{name}" / f"xx-ud-{split}.conllu.gz")
    return root


@pytest.fixture(scope="session")
def finished(tiny, tmp_path_factory):
    """The folder of that job."""
    folder = tmp_path_factory.mktemp("run")
    treeshift.train(*tiny, output_dir=folder)
    return folder


@pytest.fixture(scope="session")
def pool_root(tmp_path_factory):
    """A pool whose English and German treebanks both hold trees of the English sample."""
    root, trees = tmp_path_factory.mktemp("pool"), treeshift.read(SAMPLE / "en-train.conllu")
    for name, start in {"English-EWT": 0, "German-GSD": 30}.items():
        treeshift.write(trees[start : start + 30], root / f"UD_{name}" / "xx-ud-dev.conllu")
    return root


@pytest.fixture(scope="session")
def pool_data(pool_root, slices):
    """Overrides for that pool, and for a text of bare forms."""
    lines = [" ".join(sentence.forms) for sentence in treeshift.read(slices / "ja-text.conllu")]
    (slices / "ja-text.txt").write_text("\n".join(lines), encoding="utf-8")
    files = [f"target.text={slices / 'ja-text.txt'}", f"target.test={slices / 'ja-test.conllu'}"]
    return ["source=pool", f"source.root={pool_root}", "source.languages=[en,de]", *files]


@pytest.fixture(scope="session")
def small_pool(quick, pool_root, tiny_encoder):
    """Overrides that make the pool recipe take a second."""
    features = [f"features.models=[{tiny_encoder}]", "features.projection=8", "features.ngram_buckets=64"]
    stages = [
        "method.adaptation.corrected.passes=1",
        "method.adaptation.corrected.min_passes=1",
        "method.adaptation.batch_words=200",
    ]
    stages += [f"method.adaptation.{stage}.neighbour_words=100" for stage in ("corrected", "self_training")]
    pool = [f"source.root={pool_root}", "source.languages=[en,de]"]
    stages += ["method.adaptation.rounds=1"]
    return [*quick[1:], *pool, *features, *stages, "trainer.max_epochs=1", "optimizer.min_batches=1"]


@pytest.fixture(scope="session")
def pooled(small_pool, pool_data):
    return ["experiment=pool", *small_pool, *pool_data]
