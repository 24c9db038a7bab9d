"""Schedules assembly text, from any compiler or person, so that more of it fuses."""
from collections.abc import Iterable
from dataclasses import dataclass

from _caif_support.handle import Handle, pointers_to
from _caif_support.library import as_bytes, encode
from _caif_support.settings import Setting
from caif._native import library
from caif.module import Module
from caif.options import Options


@dataclass(frozen=True)
class Scheduled:
    text: str
    #: One for each block that the checker refused, and that therefore stayed as it was.
    warnings: list[str]
    #: Lines, instructions, blocks and pairs, counted in the code and not in its execution.
    counts: dict[str, int]
    #: Each rule's pairs, before and after.
    pairs: dict[str, tuple[int, int]]


class Assembly(Handle):
    """Schedules any number of files in turn. What it is told holds for all later ones."""

    _library = library
    _kind = "assembly"

    def __init__(self, **options: Setting) -> None:
        with Options(**options)._open() as handle:
            super().__init__(self._create(handle))

    def vouch(self, symbol: str | None, *facts: str) -> None:
        """States facts of one function, or of all. A false one can miscompile it."""
        self._call("vouch", library.ffi.NULL if symbol is None else encode(symbol), _mask(facts))

    def vouch_module(self, module: Module, *wanted: str) -> None:
        """States those of the wanted facts that each function's IR proves."""
        with pointers_to(self, module) as pointers:
            library.check(library.c.caif_assembly_vouch_module(*pointers, _mask(wanted)))

    def reserve(self, *registers: str) -> None:
        """For code built with `-ffixed-REGISTER`."""
        for register in registers:
            self._call("reserve", encode(register))

    def schedule(self, text: str | bytes, *, name: str = "<string>") -> Scheduled:
        content = as_bytes(text)
        self._call("schedule", encode(name), content, len(content))

        counts = library.structure("assembly_counts")
        self._call("get_counts", counts)
        return Scheduled(self._ask("text", library.ffi.NULL), self._warnings(),
                         library.fields(counts), self._pairs_by_rule())

    def _pairs_by_rule(self) -> dict[str, tuple[int, int]]:
        pairs: dict[str, tuple[int, int]] = {}
        rule = library.structure("rule_counts")
        while self._ask("get_rule_counts", len(pairs), rule) == library.c.CAIF_OK:
            pairs[library.text(rule.name)] = (rule.pairs_before, rule.pairs_after)
        return pairs


def _mask(facts: Iterable[str]) -> int:
    return sum({library.value("fact", fact) for fact in facts})


def schedule(text: str | bytes, *, name: str = "<string>", **options: Setting) -> Scheduled:
    """One run of an Assembly."""
    with Assembly(**options) as assembly:
        return assembly.schedule(text, name=name)
