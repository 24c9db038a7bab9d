"""Pair discovery: which accesses of a block lie close enough together to fuse."""
from dataclasses import dataclass
from typing import Any

from caif._native import library
from caif.analysis import Analysis
from caif.values import Block, Function, Instruction


@dataclass(frozen=True)
class Pair:
    head: Instruction
    tail: Instruction
    #: The tail's address minus the head's.
    distance_bytes: int
    #: The instructions between them.
    catalyst: tuple[Instruction, ...]


class Pairs(Analysis):
    _kind = "pairs"

    def scan(self, block: Block) -> list[Pair]:
        """Lists the candidates in program order, whether or not they can be made neighbours."""
        self._call("scan", block)
        pair = library.structure("pair")
        pairs = []
        while self._ask("next", pair):
            pairs.append(_read(pair, block.function))
        return pairs


def _read(pair: Any, function: Function) -> Pair:
    catalyst = (Instruction(function, pair.catalyst[index]) for index in range(pair.catalyst_count))
    return Pair(Instruction(function, pair.head), Instruction(function, pair.tail),
                pair.distance_bytes, tuple(catalyst))
