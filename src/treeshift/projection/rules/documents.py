"""Read the YAML of packs and rules, with errors that name the line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from treeshift.runtime.errors import InputError
from treeshift.treebank.lines import numbered_lines
from treeshift.treebank.sentence import error_at

Content = TypeVar("Content")

Spaced = BeforeValidator(lambda words: words.split() if isinstance(words, str) else words)
"""A list may be written as words with spaces between them."""
Words = Annotated[tuple[str, ...], Spaced]


class Record(BaseModel):
    """Part of a YAML file: immutable, and with no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@dataclass(frozen=True)
class Document:
    """A YAML file whose nodes still know their lines."""

    path: Path
    root: yaml.Node

    @classmethod
    def read(cls, path: Path) -> "Document":
        text = "\n".join(line for _, line in numbered_lines(path))
        try:
            root = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise error_at(str(path), line, None, f"not valid YAML: {error.problem}") from error
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from error
        if root is None:
            raise InputError(f"{path}: the file is empty")
        return cls(path, root)

    def parse(self, shape: type[Content]) -> Content:
        try:
            return TypeAdapter(shape).validate_python(_Loader(self.path).construct_document(self.root))
        except yaml.MarkedYAMLError as error:
            raise InputError(f"{self.path}: not valid YAML: {error.problem}") from error
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ").replace("Extra inputs are not permitted", "unknown key")
            raise self.error([key for key in first["loc"] if key != "[key]"], cause) from error

    def error(self, keys: Sequence[str | int], cause: str) -> InputError:
        """Return an error at the line that these keys and list indices lead to."""
        node, line = self.root, self.root.start_mark.line
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                entry = next((entry for entry in node.value if entry[0].value == key), None)
                if entry:
                    key_node, node = entry
                    line = key_node.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                node = node.value[key]
                line = node.start_mark.line
        place = ".".join(key for key in keys if isinstance(key, str))
        return error_at(str(self.path), line + 1, None, f"{place}: {cause}" if place else cause)


class _Loader(yaml.BaseLoader):
    """Refuses repeated keys, and keeps every scalar a string, so that the words `no` and `on` are not booleans."""

    def __init__(self, path: Path) -> None:
        super().__init__("")
        self.path = path

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise error_at(str(self.path), key.start_mark.line + 1, None, f"'{key.value}' is given twice")
            seen.add(key.value)
        return mapping
