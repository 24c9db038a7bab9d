"""Name hints: decision trees that guess a branch's way from the words in its condition."""
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from _caif_support.files import read_input
from _caif_support.handle import Handle
from _caif_support.library import StrPath, as_bytes, encode
from caif._native import library


class HintsHandle(Handle):
    _library = library
    _kind = "hints"

    def __init__(self) -> None:
        super().__init__(self._create())

    def parse(self, content: bytes, name: StrPath) -> None:
        self._call("parse", encode(name), content, len(content))

    def prepare(self, paths: Iterable[StrPath], settings: Mapping[str, int]) -> None:
        for name, value in settings.items():
            self._call("set", encode(name), encode(str(value)))
        for path in paths:
            content = read_input(path)
            self._call("add", encode(path), content, len(content))

    def freeze(self) -> "Hints":
        text = library.ffi.new("char **")
        self._call("show", text)
        return str.__new__(Hints, library.text(text[0]))

    def evaluate(self, cross_validate: bool) -> list[dict[str, Any]]:
        self._call("evaluate", cross_validate)
        score = library.structure("hint_score")
        scores: list[dict[str, Any]] = []
        while self._ask("get_score", len(scores), score) == library.c.CAIF_OK:
            program = library.text(score.program) if score.program else None
            scores.append({**library.fields(score), "program": program})
        return scores


class Hints(str):
    """A model, as the text of its file. The option `hints` takes one.

    `source` is "default" or a path. The settings of training are `max_tests`, `min_cases`,
    `confidence` and `program_cases`.
    """

    def __new__(cls, source: StrPath = "default") -> "Hints":
        if isinstance(source, Hints):
            return source
        with HintsHandle() as handle:
            if os.fspath(source).lower() != "default":
                handle.parse(read_input(source), source)
            return handle.freeze()

    @staticmethod
    def parse(text: str, *, name: str = "<string>") -> "Hints":
        """Takes a model's text. `name` is what messages call it."""
        with HintsHandle() as handle:
            handle.parse(as_bytes(text), name)
            return handle.freeze()

    @staticmethod
    def train(*paths: StrPath, **settings: int) -> "Hints":
        """Learns a model from training files."""
        with HintsHandle() as handle:
            handle.prepare(paths, settings)
            handle._call("train")
            return handle.freeze()

    @staticmethod
    def cross_validate(*paths: StrPath, **settings: int) -> list[dict[str, Any]]:
        """Like `evaluate`, but scores each program on a model that is learnt from the others."""
        with HintsHandle() as handle:
            handle.prepare(paths, settings)
            return handle.evaluate(cross_validate=True)

    def evaluate(self, *paths: StrPath) -> list[dict[str, Any]]:
        """Scores each predictor on each program of some training files, and on all (`None`)."""
        with self._open() as handle:
            handle.prepare(paths, {})
            return handle.evaluate(cross_validate=False)

    def __reduce__(self) -> tuple[Callable[[str], "Hints"], tuple[str]]:
        return Hints.parse, (str(self),)

    def _open(self) -> HintsHandle:
        handle = HintsHandle()
        handle.parse(as_bytes(self), "<string>")
        return handle
