"""The options that every part of libcaif takes as keywords."""
from collections.abc import Mapping, Sequence
from typing import Any

from _caif_support.settings import Setting, Settings, SettingsHandle
from caif._native import library
from caif.rules import Rules, RulesHandle


class OptionsHandle(SettingsHandle):
    _library = library
    _kind = "options"
    _topic = "option"

    def update(self, settings: Mapping[str, Setting]) -> None:
        for name, value in settings.items():
            if name == "rules" and isinstance(value, Rules):
                with value._open() as rules:
                    self._call("set_rules", rules)
            else:
                super().update({name: value})

    def _decode(self, number: int, choices: Sequence[str]) -> Setting:
        """Only `rules` can lie past its choices, when it is no shipped set."""
        if not choices or number < len(choices):
            return super()._decode(number, choices)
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
