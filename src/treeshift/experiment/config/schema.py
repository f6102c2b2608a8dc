"""The typed config. Hydra composes it from `conf/`; here every key and value is checked before any work starts."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import pytorch_lightning as pl
from annotated_types import Lt, MinLen
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from treeshift.experiment.config.groups import options
from treeshift.experiment.method import METHODS, Method
from treeshift.lm import model as lm
from treeshift.parsing.features import FeaturesConfig
from treeshift.parsing.network import DECODERS, ENCODERS, FEATURES, DecoderConfig, EncoderConfig
from treeshift.reordering import genetic
from treeshift.reporting.record import flatten
from treeshift.reporting.tracking import Logging
from treeshift.runtime import plugins
from treeshift.runtime.bounds import Count, Natural
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import is_pipe, user_path
from treeshift.training.fitting import RESERVED_KEYS
from treeshift.training.parser_module import OptimizerConfig


def _input_file(path: Path) -> Path:
    if is_pipe(path := user_path(path)):
        raise ValueError(f"'{path}' is a pipe, but a run reads its inputs more than once. Save it as a file")
    return path


UserPath = Annotated[Path, AfterValidator(user_path)]
InputFile = Annotated[Path, AfterValidator(_input_file)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Wals(Strict):
    """The values of WALS features 82A to 89A."""

    subject: Count | None = None
    object: Count | None = None
    oblique: Count | None = None
    adposition: Count | None = None
    genitive: Count | None = None
    adjective: Count | None = None
    demonstrative: Count | None = None
    numeral: Count | None = None


class Language(Strict):
    """A source or a target. A file given here is used instead of that split of the treebanks."""

    name: str
    treebanks: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    train: InputFile | None = None
    text: InputFile | None = None
    dev: InputFile | None = None
    test: InputFile | None = None
    wals: Wals = Wals()
    similarity_range: Annotated[tuple[float, float], AfterValidator(sorted), AfterValidator(tuple)] | None = None


class Data(Strict):
    root: UserPath | None
    text_sentences: Count | None


class Trainer(Strict):
    """Any other key of Lightning's `Trainer` may be added."""

    model_config = ConfigDict(extra="allow")

    accelerator: Literal["auto", "cpu", "gpu", "cuda"]
    devices: Count | Annotated[list[Natural], MinLen(1)] | Literal["auto"]
    num_nodes: Count
    strategy: Literal["auto", "ddp"]
    precision: Literal["auto", "32-true", "32", 32, "bf16-mixed", "16-mixed"]
    max_epochs: Count
    enable_progress_bar: bool

    @model_validator(mode="after")
    def _lightning_knows_the_keys(self) -> Self:
        parameters = inspect.signature(pl.Trainer).parameters
        for key, value in (self.model_extra or {}).items():
            if key not in parameters or key in RESERVED_KEYS:
                raise ValueError(f"'{key}' is not a key of Lightning's Trainer that can be set here")
            try:
                TypeAdapter(parameters[key].annotation, config={"arbitrary_types_allowed": True}).validate_python(value)
            except ValidationError as error:
                raise ValueError(f"{key}={value}: {error.errors()[0]['msg']}") from error
        return self


def _plugin(package: str, base: type) -> PlainValidator:
    def validate(node: Mapping[str, Any]) -> object:
        settings: type = plugins.find_class(package, node["name"], base)
        valid: Any = TypeAdapter(list[settings], config=Strict.model_config).validate_python([node])[0]  # type: ignore[valid-type]
        return replace(valid, **{key: _input_file(path) for key, path in vars(valid).items() if isinstance(path, Path)})

    return PlainValidator(validate)


def _known_sizes(size: dict[str, Any]) -> dict[str, Any]:
    """The values are checked where the encoder and the decoder read them. A new one adds its keys to `conf/size`."""
    known = {key for option in options("size").values() for key, _ in flatten(option)}
    for key, _ in flatten(size):
        if key not in known:
            raise InputError(f"size.{key}: there is no such key")
    return size


class Config(Strict):
    source: Language
    target: Language
    targets: tuple[str, ...]
    tuning: bool | None
    method: Annotated[Method, _plugin(METHODS, Method)]
    features: Annotated[FeaturesConfig, _plugin(FEATURES, FeaturesConfig)]
    encoder: Annotated[EncoderConfig, _plugin(ENCODERS, EncoderConfig)]
    decoder: Annotated[DecoderConfig, _plugin(DECODERS, DecoderConfig)]
    size: Annotated[dict[str, Any], AfterValidator(_known_sizes)]
    lm: lm.LMConfig
    ga: genetic.GeneticConfig
    batch_words: Count  # before the optimizer, which copies it, so that an error names the key that was typed
    optimizer: OptimizerConfig
    trainer: Trainer
    logger: Logging
    data: Data
    seed: Annotated[Natural, Lt(2**32)]
    label: str | None
    output_dir: UserPath | None
    cache_dir: UserPath


class ReorderConfig(Config):
    input: UserPath | None
    output: UserPath | None


Schema = TypeVar("Schema", bound=Config)


def validate(composed: Mapping[str, Any], schema: type[Schema]) -> Schema:
    try:
        config = schema.model_validate(composed)
    except ValidationError as error:
        first = error.errors()[0]
        key = _key(composed, first["loc"])
        if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            raise InputError(f"{key}: there is no such key") from error
        value = "" if isinstance(first["input"], dict) else f"={first['input']}"
        cause = first["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list, as in [a,b]")
        raise InputError(f"{key}{value}: {cause}") from error
    config.method.check(config)
    return config


def _key(node: object, location: Sequence[int | str]) -> str:
    """The dotted key in a pydantic location, which also holds list indices and the names of a union's members."""
    parts = []
    for part in location:
        if isinstance(node, Mapping) and isinstance(part, str):
            parts.append(part)
            node = node.get(part)
    return ".".join(parts)
