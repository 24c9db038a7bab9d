"""Where branches go, and how likely a load is to be needed; see caif/probability.h."""
from dataclasses import dataclass

from caif._native import library
from caif.analysis import Analysis
from caif.values import Block, Function, Value


@dataclass(frozen=True)
class Branch:
    #: One for each successor, in LLVM's order.
    probabilities: tuple[float, ...]
    #: "weights", "hint", "heuristic" or "none".
    source: str
    #: Those that the model of hints was asked about.
    words: tuple[str, ...]
    #: Runs for each call of the function.
    frequency: float


class Probability(Analysis):
    """Analyses one function at a time, so it is quickest to ask function by function."""

    _kind = "probability"
    _function: Function | None = None

    def branch(self, block: Block) -> Branch:
        """Describes the way out of a block."""
        self._analyze(block.function)
        found = library.structure("branch")
        self._call("branch", block, found)
        return Branch(
            tuple(found.probabilities[edge] for edge in range(found.edge_count)),
            library.text(library.c.caif_odds_source_name(found.source)),
            tuple(library.text(found.words[index]) for index in range(found.word_count)),
            found.frequency)

    def need(self, load: Value, block: Block, *, this_visit: bool = False) -> float:
        """The chance, at the end of a block, that the load's address is going to be loaded.

        With `this_visit`, that must happen before the block ends again.
        """
        self._analyze(block.function)
        horizon = library.c.CAIF_HORIZON_VISIT if this_visit else library.c.CAIF_HORIZON_CALL
        need = library.ffi.new("double *")
        self._call("need", load, block, horizon, need)
        return float(need[0])

    def _analyze(self, function: Function) -> None:
        if function != self._function:
            self._function = None
            self._call("analyze", function)
            self._function = function

    def _forget(self) -> None:
        self._function = None
