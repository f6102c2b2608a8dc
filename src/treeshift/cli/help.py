"""Help pages that name values as a manual does, where Typer would show Python's types."""

import inspect
import re
from typing import Any

from typer import Typer
from typer.core import TyperArgument, TyperCommand

_TYPE = re.compile(r"<(list\[)?([^>\]]+?)( range)?\]?>")
_PLACEHOLDERS = {"path": "PATH", "str": "TEXT", "int": "N", "float": "NUMBER"}


class Command(TyperCommand):
    def get_short_help_str(self, limit: int = 45) -> str:
        """Return the first paragraph whole, which the list of commands wraps."""
        return " ".join(inspect.cleandoc(self.help or "").partition("\n\n")[0].split())

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [_usage_name(parameter) for parameter in self.params if isinstance(parameter, TyperArgument)]
        return ["[OPTIONS]", *arguments]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((_name(parameter), parameter.help or ""))
            elif record := parameter.get_help_record(ctx):
                sections["Options"].append((_TYPE.sub(_placeholder, record[0]), record[1]))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=24)


def use_plain_help(app: Typer) -> None:
    """Give these help pages to each command that `app` and its groups have so far."""
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        if group.typer_instance:
            use_plain_help(group.typer_instance)


def _name(argument: TyperArgument) -> str:
    return (argument.metavar or str(argument.name).upper()).strip("[].")


def _usage_name(argument: TyperArgument) -> str:
    name = _name(argument) + ("..." if argument.nargs != 1 else "")
    return name if argument.required else f"[{name}]"


def _placeholder(found: re.Match[str]) -> str:
    """Return a word such as PATH for a type, or the choices as they are."""
    return _PLACEHOLDERS.get(found[2], found[2])
