"""The parameters of a core and of a run."""
import os
from typing import Any

from _caif_support.library import StrPath, encode
from _caif_support.settings import Setting, Settings, SettingsHandle
from fusesim._native import library


class ConfigHandle(SettingsHandle):
    _library = library
    _kind = "config"
    _topic = "parameter"


class Config(Settings):
    """A preset, a core file or another Config, with changes: `Config("golden-cove", fusion="cons")`

    It maps every parameter to its value.
    """

    def __init__(self, core: "StrPath | Config" = "gracemont", **parameters: Setting) -> None:
        #: The preset or file that it started from.
        self.name: str = core.name if isinstance(core, Config) else os.fspath(core)
        with ConfigHandle() as handle:
            if isinstance(core, Config):
                handle.update(core)
            else:
                handle._call("load", encode(core))
            handle.update(parameters)
            super().__init__(handle.read())

    def _open(self) -> SettingsHandle:
        return self._fill(ConfigHandle())


def describe_parameters() -> list[dict[str, Any]]:
    """Gives the name, help, bounds and choices of each parameter."""
    return list(library.descriptions("parameter"))
