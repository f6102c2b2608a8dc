"""Tiny random encoders of several kinds, which spell words letter by letter."""

import string

import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoConfig, AutoModelForMaskedLM, BertTokenizer, RobertaTokenizer, XLMRobertaTokenizer

LETTERS = string.ascii_lowercase
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
# Two of one length, and one of several windows.
SENTENCES = [["the", "cat", "sat"], ["a"], ["one", "dog", "ran"], ["Él", "猫", "[SEP]", "</s>"], list(LETTERS) * 4]


def tokenizer_of(kind):
    if kind == "bert":
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
        return BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    if kind == "xlm-roberta":
        pieces = [*SPECIALS, "▁", *LETTERS, *(f"▁{letter}" for letter in LETTERS)]
        return XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    pieces = [*SPECIALS, *sorted(ByteLevel.alphabet())]
    return RobertaTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=[])


def save_encoder(folder, kind="bert", seed=0, **settings):
    """It has a head, as published encoders do, and no bias or norm is left at a value that would hide a mistake."""
    tokenizer = tokenizer_of(kind)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 48}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), max_position_embeddings=64, **sizes, **settings)
    torch.manual_seed(seed)
    model = AutoModelForMaskedLM.from_config(config)
    for weight in model.parameters():
        weight.data += 0.15 * torch.randn_like(weight)
    model.save_pretrained(folder)
    return folder
