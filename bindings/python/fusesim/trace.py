"""Timing for instructions that were executed elsewhere: by the caller, or by Spike."""
import itertools
import os
from collections.abc import Iterable
from typing import BinaryIO

from _caif_support.handle import Handle
from _caif_support.library import StrPath
from fusesim._native import library
from fusesim.core import Core, distinct

#: Each is a few milliseconds of work. Python looks for Ctrl-C only between calls.
BATCH_INSTRUCTIONS = 1 << 14
PIECE_BYTES = 1 << 20


class Trace(Handle):
    """One hart's instructions in commit order, for every core given. Closing a core closes it."""

    _library = library
    _kind = "trace"

    def __init__(self, *cores: Core) -> None:
        fed = distinct(cores)
        super().__init__(self._create(fed, len(fed)), needs=fed)

    @property
    def instructions(self) -> int:
        return int(self._ask("instructions"))

    def push(self, pc: int, encoding: int, address: int = 0) -> None:
        """`address` is that of the instruction's data."""
        self._call("push", pc, encoding, address)

    def extend(self, instructions: Iterable[tuple[int, int, int]]) -> None:
        """Pushes each (pc, encoding, address), many times faster than `push`."""
        remaining = iter(instructions)
        while batch := list(itertools.islice(remaining, BATCH_INSTRUCTIONS)):
            pcs, encodings, addresses = zip(*batch, strict=True)
            self._call("push_batch", pcs, encodings, addresses, len(batch))

    def push_spike(self, piece: bytes) -> None:
        """Takes the next piece of a commit log. It may end anywhere."""
        self._call("push_spike", library.ffi.from_buffer(piece), len(piece))

    def read_spike(self, log: StrPath | BinaryIO) -> None:
        """Streams a whole log from a path or a binary file, such as `gzip.open`'s, and finishes."""
        if isinstance(log, (str, os.PathLike)):
            with open(log, "rb") as file:
                return self.read_spike(file)

        while piece := log.read(PIECE_BYTES):
            self.push_spike(piece)
        self.finish()

    def finish(self) -> None:
        """Makes the cores' statistics cover every instruction. More may follow."""
        self._call("finish")
