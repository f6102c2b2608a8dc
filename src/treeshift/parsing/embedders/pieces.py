"""Cut words into an encoder's pieces, and sentences of any length into windows of pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from tokenizers import Tokenizer, normalizers

from treeshift.parsing.embedders.checkpoint import Checkpoint, folder_of, loading, read_settings, refusing

_MAX_WINDOW = 256
_MAX_PIECES_A_WORD = 24
# The tokens for CLS, SEP, padding and unknown pieces, where tokenizer.json says all that transformers would do.
_SPECIAL_ROLES = ("cls_token", "sep_token", "pad_token", "unk_token")
_PLAIN_TOKENIZERS = {
    "bert": ("BertTokenizer", ("[CLS]", "[SEP]", "[PAD]", "[UNK]")),
    "xlm-roberta": ("XLMRobertaTokenizer", ("<s>", "</s>", "<pad>", "<unk>")),
}


class Window(NamedTuple):
    pieces: list[int]
    words: list[int]  # the word that each piece counts toward, or -1 for context and special pieces


@dataclass(frozen=True)
class Splitter:
    """A tokenizer for words that are already split, with the ids of its special pieces."""

    split: Callable[[list[str]], list[list[int]]]
    first: int
    last: int
    padding: int
    unknown: int

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> Self:
        with refusing(checkpoint.model):
            return cls(*(_from_json(folder_of(checkpoint.model)) or _from_transformers(checkpoint)))

    def windows(self, sentences: Sequence[Sequence[str]], positions: int) -> Iterator[Window]:
        """Cut sentences for a model with so many positions.

        Each piece counts in one window, with a quarter window of context on each side.
        """
        forms = list({form for sentence in sentences for form in sentence})
        pieces_of = {
            form: pieces[:_MAX_PIECES_A_WORD] or [self.unknown]
            for form, pieces in zip(forms, self.split(forms) if forms else [], strict=True)
        }
        width = min(_MAX_WINDOW, positions - 4)
        margin = width // 4
        first_word = 0
        for sentence in sentences:
            pieces = [piece for form in sentence for piece in pieces_of[form]]
            words = [word for word, form in enumerate(sentence, first_word) for _ in pieces_of[form]]
            first_word += len(sentence)
            done = 0
            while done < len(pieces):
                start = max(0, done - margin)
                end = min(len(pieces), start + width)
                until = end if end == len(pieces) else end - margin
                owners = [-1] * (1 + done - start) + words[done:until] + [-1] * (end - until + 1)
                yield Window([self.first, *pieces[start:end], self.last], owners)
                done = until


def _from_json(folder: Path) -> tuple[Any, ...] | None:
    """Read BERT's or XLM-R's usual tokenizer without transformers, which takes seconds to import."""
    file, model_type = folder / "tokenizer.json", read_settings(folder / "config.json").get("model_type")
    if model_type not in _PLAIN_TOKENIZERS or not file.is_file():
        return None
    name, specials = _PLAIN_TOKENIZERS[model_type]
    settings = read_settings(folder / "special_tokens_map.json") | read_settings(folder / "tokenizer_config.json")
    usual = dict(zip(_SPECIAL_ROLES, specials, strict=True)) | {"add_prefix_space": True}
    if (settings.get("tokenizer_class") or name).removesuffix("Fast") != name:
        return None
    if any(settings.get(key, value) != value for key, value in usual.items()):
        return None
    try:
        tokenizer = Tokenizer.from_file(str(file))
    except Exception as error:  # the library raises no narrower class
        raise ValueError(f"its tokenizer is damaged ({error})") from error
    ids = [tokenizer.token_to_id(token) for token in specials]
    if None in ids:
        return None
    if model_type == "bert":  # as in transformers, the settings overrule the file
        tokenizer.normalizer = normalizers.BertNormalizer(
            handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
            strip_accents=settings.get("strip_accents"),
            lowercase=settings.get("do_lower_case", True),
        )
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a word that is spelt like a special piece is an ordinary word

    def split(forms: list[str]) -> list[list[int]]:
        return [encoded.ids for encoded in tokenizer.encode_batch_fast(forms, add_special_tokens=False)]

    return split, *ids


def _from_transformers(checkpoint: Checkpoint) -> tuple[Any, ...]:
    from transformers import AutoTokenizer

    with loading(checkpoint.model) as place:
        tokenizer: Any = AutoTokenizer.from_pretrained(place, trust_remote_code=False, split_special_tokens=True)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # the library makes an empty one where it finds no files
        raise ValueError("its tokenizer has no vocabulary. Save the tokenizer beside the weights")
    ids = [getattr(tokenizer, f"{role}_id") for role in _SPECIAL_ROLES]
    if None in ids:
        raise ValueError("it must be of BERT's kind, with tokens for CLS, SEP, padding and unknown pieces")
    # Byte-level BPE reads a word with no space before it as the rest of another word.
    byte_level = tokenizer.is_fast and "ByteLevel" in str(tokenizer.backend_tokenizer.pre_tokenizer)
    space = " " if byte_level and not checkpoint.format_1 else ""

    def split(forms: list[str]) -> list[list[int]]:
        return list(tokenizer([space + form for form in forms], add_special_tokens=False)["input_ids"])

    return split, *ids
