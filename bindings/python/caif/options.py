"""The options that every part of libcaif takes as keywords."""
from collections.abc import Mapping, Sequence
from typing import Any

from _caif_support.settings import Setting, Settings, SettingsHandle
from caif._native import library
from caif.hints import Hints
from caif.rules import Rules, RulesHandle


class OptionsHandle(SettingsHandle):
    _library = library
    _kind = "options"
    _topic = "option"

    def __init__(self) -> None:
        super().__init__()
        #: The library keeps only a model's tree, so the whole model is read from here.
        self._hints = "default"

    def update(self, settings: Mapping[str, Setting]) -> None:
        for name, value in settings.items():
            if name == "rules" and isinstance(value, Rules):
                with value._open() as rules:
                    self._call("set_rules", rules)
            elif name == "hints" and isinstance(value, Hints):
                with value._open() as hints:
                    self._call("set_hints", hints)
            else:
                super().update({name: value})
            if name.lower() == "hints":
                self._hints = value if isinstance(value, Hints) else str(value)

    def _decode(self, name: str, number: int, choices: Sequence[str]) -> Setting:
        """Only `rules` and `hints` can lie past their choices, when they are not shipped."""
        if not choices or number < len(choices):
            return super()._decode(name, number, choices)
        if name == "hints":
            return Hints(self._hints)
        with RulesHandle() as rules:
            self._call("get_rules", rules)
            return rules.freeze()


class Options(Settings):
    """Maps every option to its value, so it can be passed on as `**options`."""

    def __init__(self, **options: Setting) -> None:
        with OptionsHandle() as handle:
            handle.update(options)
            super().__init__(handle.read())

    def _open(self) -> SettingsHandle:
        return self._fill(OptionsHandle())


def describe_options() -> list[dict[str, Any]]:
    """Gives the name, help, bounds and choices of each option."""
    return list(library.descriptions("option"))
