"""What only some methods have to show. `Record.sections[NAME]` is drawn by `blocks` in this package's NAME.py."""

from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import Block, Drawings
from treeshift.runtime import plugins
from treeshift.runtime.errors import InputError


def blocks(record: Record) -> list[Block]:
    """Return the figures of all of the run's sections."""
    found: list[Block] = []
    for name, content in record.sections.items():
        try:
            module = plugins.find(__name__, name)
        except InputError:
            found.append(Drawings(name, "This treeshift cannot draw this part of the run.", []))
        else:
            found += module.blocks(content)
    return found
