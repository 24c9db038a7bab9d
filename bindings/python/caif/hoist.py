"""Making two accesses of a block neighbours, where that is provably safe."""
from dataclasses import dataclass

from caif._native import library, reason_name
from caif.analysis import Analysis, note_change
from caif.values import Instruction, Value


@dataclass(frozen=True)
class Verdict:
    """True for a legal move. A refusal is an answer, not an exception."""

    #: Such as "tail-conflict"; `caif.explain` puts it in words.
    reason: str | None
    #: The instruction in the way.
    blocker: Instruction | None

    def __bool__(self) -> bool:
        return self.reason is None


class Hoist(Analysis):
    _kind = "hoist"

    def check(self, head: Value, tail: Value, *, sink: bool = False) -> Verdict:
        """Tells whether `apply` would make the move, and changes nothing."""
        return self._judge("check_sinking" if sink else "check", head, tail)

    def apply(self, head: Value, tail: Value, *, sink: bool = False) -> Verdict:
        """Raises the tail to the head, or sinks the head to the tail, if that is legal.

        Later moves never separate the two.
        """
        verdict = self._judge("apply_sinking" if sink else "apply", head, tail)
        if verdict:
            note_change(self.module, by=self)
        return verdict

    def _judge(self, name: str, head: Value, tail: Value) -> Verdict:
        verdict = library.structure("verdict")
        self._call(name, head, tail, verdict)
        blocker = Instruction(head.function, verdict.blocker) if verdict.blocker else None
        return Verdict(reason_name(verdict.reason), blocker)

    def _forget(self) -> None:
        self._ask("invalidate")
