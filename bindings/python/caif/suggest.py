"""Suggests fusion rules from the instructions that programs executed."""
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from _caif_support.handle import Handle
from _caif_support.library import StrPath, as_bytes
from caif._native import Error, library
from caif.rules import Rules


@dataclass(frozen=True)
class Suggested:
    #: The rule file, with its comments.
    text: str
    #: The fields of `caif_suggestion` for each new rule, the first choice first.
    ranking: list[dict[str, Any]]

    @property
    def rules(self) -> Rules:
        return Rules.parse(self.text)


class _Suggest(Handle):
    _library = library
    _kind = "suggest"

    def __init__(self) -> None:
        super().__init__(self._create())

    def add_run(self, run: Mapping[str, Any]) -> None:
        try:
            rows = run["profile"]["instructions"]
            self._call("add_program", [int(row["pc"], 16) for row in rows],
                       [row["encoding"] for row in rows], [row["instructions"] for row in rows],
                       len(rows))
        except (KeyError, TypeError, ValueError, OverflowError):
            raise Error("a run has no profile, or a damaged one; fusesim.run(..., profile=True) "
                        "gives one", "invalid_profile") from None

    def ranking(self) -> list[dict[str, Any]]:
        suggestion = library.structure("suggestion")
        rows = []
        for index in range(self._ask("count")):
            self._call("get_suggestion", index, suggestion)
            rows.append(library.fields(suggestion))
        return rows


def suggest_rules(runs: Iterable[Mapping[str, Any]], *, rules: StrPath = "cons-sbr64",
                  max_rules: int = 10, ports: tuple[int, int] | None = None,
                  components: str = "") -> Suggested:
    """Each run is what `fusesim.run(..., profile=True)` returns, or the command's JSON.

    `rules` is what the core fuses already, and `components` the text of a component table.
    """
    with _Suggest() as handle, Rules(rules)._open() as base:
        handle._call("set_base", base)
        if ports:
            handle._call("set_ports", *ports)
        if components:
            table = as_bytes(components)
            handle._call("set_components", b"<components>", table, len(table))
        for run in runs:
            handle.add_run(run)

        handle._call("rank", max_rules)
        return Suggested(handle._ask("text"), handle.ranking())
