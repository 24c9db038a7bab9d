"""Copies a profile into lists of rows, in the shape that it has in the command's JSON."""
from typing import Any

from _caif_support.handle import Handle
from fusesim._native import library

Row = dict[str, Any]
Profile = dict[str, list[Row]]

COUNTS = ("instructions", "cycles", "mem_ops", "paired", "missed", "mispredictions")


class _Tables(Handle):
    _library = library
    _kind = "profile"

    def __init__(self, core: Handle, guest: Handle | None) -> None:
        super().__init__(self._create(core, guest or library.ffi.NULL, explained_by=core))

    def rows(self, name: str) -> list[Row]:
        table = library.value("profile_table", name)
        getter, c_type, selector = (("get_missed_pair", "missed_pair", ()) if name == "missed_pairs"
                                    else ("get_row", "profile_row", (table,)))
        row = library.structure(c_type)
        rows = []
        for index in range(self._ask("count", table)):
            self._call(getter, *selector, index, row)
            rows.append(library.fields(row))
        return rows


def _function(row: Row) -> Row:
    return {"pc": hex(row["pc"]), "function": row["function"]}


def _instruction(row: Row) -> Row:
    return {**_function(row), "offset": row["function_offset"], "encoding": row["encoding"],
            "text": row["text"]}


def _stretches(row: Row) -> Row:
    runs = row["stretch_runs"]
    return {"stretches": [[runs[2 * index], runs[2 * index + 1]]
                          for index in range(row["stretch_count"])]}


def _counts(row: Row) -> Row:
    return {name: row[name] for name in COUNTS}


def _missed_pair(pair: Row, instructions: list[Row]) -> Row:
    return {"count": pair["count"],
            "reason": library.text(library.c.fusesim_reason_text(pair["reason"])),
            "distance": pair["distance"],
            "head": _instruction(instructions[pair["head_row"]]),
            "tail": _instruction(instructions[pair["tail_row"]])}


def read_profile(core: Handle, guest: Handle | None) -> Profile:
    with _Tables(core, guest) as tables:
        instructions = tables.rows("instructions")
        return {"functions": [_function(row) | _stretches(row) | _counts(row)
                              for row in tables.rows("functions")],
                "instructions": [_instruction(row) | _counts(row) for row in instructions],
                "missed_pairs": [_missed_pair(pair, instructions)
                                 for pair in tables.rows("missed_pairs")]}
