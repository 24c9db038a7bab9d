"""The whole of libcaif in one call: unroll, find pairs, hoist and pack."""
from _caif_support.settings import Setting
from caif._native import library
from caif.analysis import Configured, rewriting
from caif.module import Module
from caif.oracle import Oracle
from caif.values import Function


class Optimizer(Configured):
    """Run it after the usual optimisations, and straight before code generation."""

    _kind = "optimizer"

    def __init__(self, *, oracle: Oracle | None = None, **options: Setting) -> None:
        super().__init__([], oracle, options)

    def run(self, code: Module | Function) -> dict[str, int]:
        """Optimises in place. Returns the counts of loops unrolled, pairs and loads moved."""
        return self._rewrite("run", code)

    def speculate(self, code: Module | Function) -> dict[str, int]:
        """Only moves likely loads above their branches, or prefetches them. Returns the counts."""
        return self._rewrite("speculate", code)

    def _rewrite(self, passes: str, code: Module | Function) -> dict[str, int]:
        if isinstance(code, Function):
            with rewriting(code.module, [code]):
                self._call(f"{passes}_function", code)
        else:
            with rewriting(code, code.functions):
                self._call(passes, code)

        counts = library.structure("counts")
        self._ask("get_counts", counts)
        return library.fields(counts)

    @property
    def remarks(self) -> str:
        """With `remarks=True`, the last run's, in the YAML of `-fsave-optimization-record`."""
        return str(self._ask("remarks"))


def optimize(code: Module | Function, *, oracle: Oracle | None = None,
             **options: Setting) -> dict[str, int]:
    """One run of an Optimizer."""
    with Optimizer(oracle=oracle, **options) as optimizer:
        return optimizer.run(code)
