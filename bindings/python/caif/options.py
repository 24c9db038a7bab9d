"""The options that every part of libcaif takes as keywords."""
from typing import Any

from _caif_support.settings import Setting, Settings, SettingsHandle
from caif._native import library


class OptionsHandle(SettingsHandle):
    _library = library
    _kind = "options"
    _topic = "option"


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
