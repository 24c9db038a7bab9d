"""Allocates registers and schedules assembly with a SAT solver; see caif/exact.h."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from _caif_support.handle import Handle, pointers_to
from _caif_support.library import as_bytes, encode
from _caif_support.settings import Setting
from caif._native import library
from caif.assembly import Assembly
from caif.module import Module

#: Gets the fields of caif_exact_progress. A true answer ends the search, with the best so far.
Listener = Callable[[dict[str, Any]], object]


@dataclass(frozen=True)
class Solved:
    text: str
    warnings: list[str]
    #: With the keys that they have in the JSON of `caif exact --stats`.
    functions: list[dict[str, Any]]


class Exact(Handle):
    """Solves any number of files in turn, under an Assembly's options, facts and registers."""

    _library = library
    _kind = "exact"

    def __init__(self, assembly: Assembly, progress: Listener | None = None) -> None:
        super().__init__(self._create(assembly), needs=[assembly])

        # There is always a callback, since only there can Python notice Ctrl-C.
        def hear(now: Any) -> int:
            return bool(progress and progress(library.fields(now)))

        self._call("listen", self._callback("progress_callback", hear, 1), library.ffi.NULL)

    def choose(self, *symbols: str) -> None:
        """From the first call on, the functions that are not chosen are only scheduled."""
        for symbol in (library.ffi.NULL, *map(encode, symbols)):
            self._call("choose", symbol)

    def choose_hot(self, module: Module) -> None:
        """Chooses by the module's profile, or else the functions that have loops."""
        with pointers_to(self, module) as pointers:
            library.check(library.c.caif_exact_choose_hot(*pointers))

    def add_runs(self, symbol: str, stretches: Sequence[tuple[int, int]]) -> None:
        """Weighs a function's blocks by the `stretches` of its row in a fusesim profile."""
        runs = [count for first, last in stretches for count in (first, last)]
        self._call("add_runs", encode(symbol), library.ffi.new("uint64_t[]", runs), len(stretches))

    def solve(self, text: str | bytes, *, name: str = "<string>") -> Solved:
        content = as_bytes(text)
        self._call("solve", encode(name), content, len(content))

        functions: list[dict[str, Any]] = []
        function = library.structure("exact_function")
        while self._ask("get_function", len(functions), function) == library.c.CAIF_OK:
            functions.append(self._describe(len(functions), library.fields(function)))
        return Solved(self._ask("text", library.ffi.NULL), self._warnings(), functions)

    def _describe(self, index: int, fields: dict[str, Any]) -> dict[str, Any]:
        blocks = []
        block = library.structure("exact_block")
        for number in range(fields.pop("block_count")):
            self._call("get_block", index, number, block)
            blocks.append(library.fields(block))

        if not fields["reason"]:
            del fields["reason"]
        status = library.word("outcome", fields.pop("outcome"))
        return fields | {"status": status, "blocks": blocks}


def mark_counts(module: Module) -> None:
    """Names blocks after a profile's counts, which verbose assembly then hands to the solver."""
    with pointers_to(module) as pointers:
        library.check(library.c.caif_exact_mark_counts(*pointers))


def solve(text: str | bytes, *, name: str = "<string>", progress: Listener | None = None,
          **options: Setting) -> Solved:
    """One run of an Exact."""
    with Assembly(**options) as assembly, Exact(assembly, progress) as exact:
        return exact.solve(text, name=name)
