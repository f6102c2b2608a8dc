"""The typed config. Hydra composes it from `conf/`; here every key and value is checked before any work starts."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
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
from treeshift.lm import model as lm
from treeshift.parsing.features import FeaturesConfig
from treeshift.parsing.network import DECODERS, ENCODERS, FEATURES, DecoderConfig, EncoderConfig
from treeshift.recipes import ParserConfig, RecipeConfig
from treeshift.recipes.common.lookup import find_method
from treeshift.reordering import genetic
from treeshift.reporting.record import flatten
from treeshift.reporting.tracking import Logging
from treeshift.runtime import plugins
from treeshift.runtime.bounds import Count, Natural, Positive
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import is_pipe, user_path
from treeshift.training.parser_module import OptimizerConfig, TrainingConfig
from treeshift.training.trainer import RESERVED_KEYS

Dataclass = TypeVar("Dataclass")


def _input_file(path: Path) -> Path:
    if is_pipe(path := user_path(path)):
        raise ValueError(f"'{path}' is a pipe, but a run reads its inputs more than once. Save it as a file")
    return path


UserPath = Annotated[Path, AfterValidator(user_path)]
InputFile = Annotated[Path, AfterValidator(_input_file)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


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
    text: InputFile | tuple[InputFile, ...] | None = None
    dev: InputFile | None = None
    test: InputFile | None = None
    words: InputFile | None = None
    corrected: InputFile | None = None
    wals: Wals = Wals()
    similarity_range: Annotated[tuple[float, float], AfterValidator(sorted), AfterValidator(tuple)] | None = None


class Pool(Language):
    """A source of many treebanks."""

    root: UserPath | None
    languages: tuple[str, ...] | None
    exclude: tuple[str, ...]
    extra: tuple[InputFile, ...]
    commercial: bool
    weights: dict[str, Positive]


def _source(node: Mapping[str, Any]) -> Language:
    return (Pool if "exclude" in node else Language).model_validate(node)


class Data(Strict):
    root: UserPath | None
    text_sentences: Count | None
    raw: bool
    tags: bool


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


def _filled(schema: type[Dataclass], node: Mapping[str, Any]) -> Dataclass:
    """Return a config dataclass with these values, if they are all valid."""
    # Only inside another type does a plain dataclass take on our strictness.
    valid: Any = TypeAdapter(list[schema], config=Strict.model_config).validate_python([node])[0]  # type: ignore[valid-type]
    paths = {key: _input_file(path) for key, path in vars(valid).items() if isinstance(path, Path)}
    filled: Dataclass = replace(valid, **paths)
    return filled


def _plugin(package: str, base: type) -> PlainValidator:
    return PlainValidator(lambda node: _filled(plugins.find_class(package, node["name"], base), node))


def _known_sizes(size: dict[str, Any]) -> dict[str, Any]:
    """Refuse a key that no file in `conf/size` has. The values are checked by the encoder and the decoder."""
    known = {key for option in options("size").values() for key, _ in flatten(option)}
    for key, _ in flatten(size):
        if key not in known:
            raise InputError(f"size.{key}: there is no such key")
    return size


class Config(Strict):
    source: Annotated[Language, PlainValidator(_source)]
    target: Language
    targets: tuple[str, ...]
    tuning: bool | None
    ud_rules: bool
    tagger: UserPath | None
    method: dict[str, Any]  # checked by `recipe`
    features: Annotated[FeaturesConfig, _plugin(FEATURES, FeaturesConfig)]
    encoder: Annotated[EncoderConfig, _plugin(ENCODERS, EncoderConfig)]
    decoder: Annotated[DecoderConfig, _plugin(DECODERS, DecoderConfig)]
    size: Annotated[dict[str, Any], AfterValidator(_known_sizes)]
    lm: lm.LMConfig
    ga: genetic.GeneticConfig
    batch_words: Count  # before the optimizer, which copies it, so that an error names the key that was typed
    optimizer: OptimizerConfig
    trainer: Trainer
    callbacks: dict[str, dict[str, Any] | None]
    logger: Logging
    data: Data
    seed: Annotated[Natural, Lt(2**32)]
    label: str | None
    output_dir: UserPath | None
    cache_dir: UserPath

    @cached_property
    def recipe(self) -> RecipeConfig:
        """The method's config: the keys under `method`, and whichever of the other groups it has a field for."""
        training = TrainingConfig(optimizer=self.optimizer, max_epochs=self.trainer.max_epochs)
        parser = ParserConfig(features=self.features, encoder=self.encoder, decoder=self.decoder, training=training)
        shared = {"parser": parser, "lm": self.lm, "ga": self.ga, "similarity_range": self.source.similarity_range}
        own = {key: value for key, value in self.method.items() if key != "name"}
        if clashing := sorted(own.keys() & shared.keys()):
            raise InputError(f"method.{clashing[0]}: there is no such key")
        schema = find_method(self.method["name"]).config_class
        return _filled(
            schema, own | {field.name: shared[field.name] for field in fields(schema) if field.name in shared}
        )

    @property
    def unused(self) -> list[str]:
        """The groups and keys that the method never reads."""
        groups = [group for group in ("lm", "ga") if not hasattr(self.recipe, group)]
        groups += [] if self.recipe.reads_sources else ["source"]
        groups += [] if self.recipe.reads_annotation else ["target.words", "target.corrected"]
        groups += [] if self.recipe.needs_tags else ["tagger"]
        return groups if self.recipe.reads_text else [*groups, "data.text_sentences"]

    @property
    def named_files(self) -> list[Path]:
        """The files that the method and the features are told to read."""
        values = [*vars(self.recipe).values(), *vars(self.features).values(), *self.features.files, self.tagger]
        paths = [value for value in values if isinstance(value, Path)]
        return [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]


class ReorderConfig(Config):
    input: UserPath | None
    output: UserPath | None


Schema = TypeVar("Schema", bound=Config)


def validate(composed: Mapping[str, Any], schema: type[Schema]) -> Schema:
    with _naming_the_key(composed):
        config = schema.model_validate(composed)
    with _naming_the_key(composed, "method"):
        _ = config.recipe
    return config


@contextmanager
def _naming_the_key(composed: Mapping[str, Any], *group: str) -> Iterator[None]:
    """Turn pydantic's error into one line that begins with the key as the user would type it."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        key = _key(composed, (*group, *first["loc"]))
        if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            raise InputError(f"{key}: there is no such key") from error
        value = "" if isinstance(first["input"], dict) else f"={first['input']}"
        cause = first["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list, as in [a,b]")
        if first["type"] in ("string_type", "path_type") and isinstance(first["input"], int | float):
            cause = f"this must be text, but was not read as text. Quote it, as in \"{key}='007'\""
        raise InputError(f"{key}{value}: {cause}") from error
    except ValueError as error:
        raise InputError(f"{'.'.join(group)}: {error}") from error


def _key(node: object, location: Sequence[int | str]) -> str:
    """Return the dotted key in a pydantic location, which also holds list indices and the members of unions."""
    parts = []
    for part in location:
        if isinstance(node, Mapping) and isinstance(part, str):
            parts.append(part)
            node = node.get(part)
    return ".".join(parts)
