"""Turning what can go wrong in a run into a command's plain message."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from .._streams import harmless
from ..errors import CommandError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # the library's way of naming what is wrong
        raise CommandError(harmless(str(error))) from None


@contextmanager
def room(advice: str) -> Iterator[None]:
    """If the memory runs out, say so, with this `advice`."""
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError):
        raise CommandError(f"The memory ran out. {advice}") from None
