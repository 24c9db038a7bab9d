"""The planner: chooses a function's pairs, lets the caller change its choices, and makes them."""
from dataclasses import dataclass
from typing import Any

from _caif_support.settings import Setting
from caif._native import library, reason_name
from caif.analysis import Analysis, rewriting
from caif.oracle import Oracle
from caif.values import Function, Instruction, Value


@dataclass(frozen=True)
class Step:
    """Its instructions are None once the plan is applied, since some are gone."""

    head: Instruction | None
    tail: Instruction | None
    distance_bytes: int
    #: "leave", "cluster" or "pack": what will be done, and afterwards what was.
    action: str
    #: Why it is left, or only clustered.
    reason: str | None
    blocker: Instruction | None
    #: Whether the head sinks to the tail, instead of the tail rising.
    sinks: bool


class Plan(Analysis):
    """An edit may overrule what pays. One that is not legal raises Error with status "refused"."""

    _kind = "plan"

    def __init__(self, function: Function, *, whole_module: bool = False,
                 oracle: Oracle | None = None, **options: Setting) -> None:
        """With `whole_module` the module is analysed, once for all that `build` is given."""
        super().__init__(function.module, oracle=oracle, **options)
        self._uses_module = self._is_outdated = whole_module
        self.build(function)

    def build(self, function: Function) -> None:
        """Plans another function of the module, in place of the last one."""
        self._catch_up()
        self._call("build", function)
        self.function = function
        self._revision = function._revision

    @property
    def steps(self) -> list[Step]:
        return [self._step(index) for index in range(self._ask("count"))]

    @property
    def remarks(self) -> str:
        """YAML, once a plan with `remarks=True` is applied."""
        return str(self._ask("remarks"))

    def set_action(self, index: int, action: str) -> None:
        position = range(self._ask("count"))[index]
        self._call("set_action", position, library.value("action", action), library.ffi.NULL)

    def add(self, head: Value, tail: Value, action: str = "pack") -> None:
        self._catch_up()
        self._call("add", head, tail, library.value("action", action), library.ffi.NULL)

    def apply(self) -> None:
        self._catch_up()
        with rewriting(self.module, [self.function]):
            self._call("apply")
        self._is_outdated = False  # The C handle knows of its own changes.

    def _forget(self) -> None:
        self._is_outdated = self._uses_module

    def _catch_up(self) -> None:
        if self._is_outdated:
            self._call("analyze_module")
            self._is_outdated = False

    def _step(self, index: int) -> Step:
        step = library.structure("step")
        self._call("get_step", index, step)
        return Step(self._view(step.head), self._view(step.tail), step.distance_bytes,
                    library.word("action", step.action), reason_name(step.reason),
                    self._view(step.blocker), bool(step.sinks))

    def _view(self, pointer: Any) -> Instruction | None:
        return Instruction(self.function, pointer, self._revision) if pointer else None
