"""Alias and mod/ref queries. An answer holds within one loop iteration; see caif/alias.h."""
from _caif_support.library import UINT64_MAX
from caif._native import library
from caif.analysis import Analysis
from caif.values import Value


class Alias(Analysis):
    _kind = "alias"

    def query(self, first: Value, second: Value) -> str:
        """Relates the memory of two accesses: "no", "may" or "must"."""
        return self._answer("alias_result", "query", first, second)

    def query_pointers(self, first: Value, first_bytes: int | None, second: Value,
                       second_bytes: int | None) -> str:
        """Answers as `query` does. A size of None is all that the pointer can reach."""
        return self._answer("alias_result", "query_pointers", first, _size(first_bytes), second,
                            _size(second_bytes))

    def mod_ref(self, instruction: Value, access: Value) -> str:
        """What an instruction may do to an access's memory: "none", "read", "write" or "both"."""
        return self._answer("mod_ref", "mod_ref", instruction, access)

    @property
    def source(self) -> str | None:
        """The analysis that gave the last answer, such as "points-to"; None if none did."""
        analysis = self._ask("source")
        return library.text(library.c.caif_analysis_name(analysis)) if analysis else None

    def _answer(self, enum: str, function: str, *arguments: object) -> str:
        result = library.ffi.new(f"caif_{enum} *")
        self._call(function, *arguments, result)
        return library.word(enum, result[0])

    def _forget(self) -> None:
        self._ask("invalidate")


def _size(size_bytes: int | None) -> int:
    return UINT64_MAX if size_bytes is None else size_bytes
