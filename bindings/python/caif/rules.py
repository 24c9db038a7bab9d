"""Fusion rules: which two neighbouring instructions a core fuses."""
import itertools
from collections.abc import Callable
from typing import Any

from _caif_support.handle import Handle
from _caif_support.library import StrPath, as_bytes, encode
from caif._native import library


class RulesHandle(Handle):
    _library = library
    _kind = "rules"

    def __init__(self) -> None:
        super().__init__(self._create())

    def parse(self, text: str, name: str = "<string>") -> "RulesHandle":
        content = as_bytes(text)
        self._call("parse", encode(name), content, len(content))
        return self

    def freeze(self) -> "Rules":
        text = library.ffi.new("char **")
        self._call("show", text)
        return str.__new__(Rules, library.text(text[0]))


class Rules(str):
    """A set of rules, as the text of its canonical rule file. The option `rules` takes one.

    `source` is a shipped set's name, a path, or "PATH:SET".
    """

    def __new__(cls, source: StrPath = "cons-sbr64") -> "Rules":
        if isinstance(source, Rules):
            return source
        with RulesHandle() as handle:
            handle._call("load", encode(source))
            return handle.freeze()

    @staticmethod
    def parse(text: str, *, name: str = "<string>") -> "Rules":
        """Takes the last set of a rule file's text. `name` is what messages call it."""
        with RulesHandle() as handle:
            return handle.parse(text, name).freeze()

    @property
    def name(self) -> str:
        with self._open() as handle:
            return str(handle._ask("name"))

    @property
    def description(self) -> str:
        with self._open() as handle:
            return str(handle._ask("description"))

    def describe(self) -> list[dict[str, Any]]:
        """Gives each rule's name, LLVM feature, unit, latency, ports and switch."""
        info = library.structure("rule_info")
        rules = []
        with self._open() as handle:
            for index in range(handle._ask("count")):
                handle._call("describe", index, info)
                rules.append(library.fields(info))
        return rules

    def has(self, rule: str) -> bool:
        """Whether there is such a rule, and it is on."""
        with self._open() as handle:
            return bool(handle._ask("has", encode(rule)))

    def switched(self, **rules: bool) -> "Rules":
        """Returns a copy with these rules on or off. In a name, `_` stands for `-`."""
        with self._open() as handle:
            for rule, is_enabled in rules.items():
                handle._call("enable", encode(rule), is_enabled)
            return handle.freeze()

    def match(self, first: int, second: int) -> str | None:
        """Names the rule that fuses two encoded instructions."""
        with self._open() as handle:
            index = handle._ask("match", first, second)
        rules = self.describe()
        return rules[index]["name"] if index < len(rules) else None

    def export(self) -> tuple[str, list[str]]:
        """Returns TableGen records, and a note for each thing that they cannot express."""
        text, notes = library.ffi.new("char **"), library.ffi.new("char **")
        with self._open() as handle:
            handle._call("export", text, notes)
            return library.text(text[0]), library.text(notes[0]).splitlines()

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str], "Rules"], tuple[str]]:
        return Rules.parse, (str(self),)

    def _open(self) -> RulesHandle:
        return RulesHandle().parse(self)


def shipped_rules() -> list[str]:
    """Names the sets that come with the library."""
    names = (library.text(library.c.caif_rules_shipped(index)) for index in itertools.count())
    return list(itertools.takewhile(bool, names))
