"""Write safetensors files that behave like any other output."""

import errno
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import save_file
from torch import Tensor


def save_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    """Save tensors with the usual permissions, and raise OSError if the disk is full."""
    path.touch()
    usual_mode = path.stat().st_mode  # the library would let none but the owner read a shared model or cache
    try:
        save_file(tensors, path)
    except SafetensorError as error:
        raise OSError(errno.EIO, str(error), str(path)) from error
    path.chmod(usual_mode)
