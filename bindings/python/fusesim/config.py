"""The parameters of a core and of a run."""
import os
from collections.abc import Mapping
from typing import Any

from _caif_support.library import StrPath, encode
from _caif_support.settings import Setting, Settings, SettingsHandle
from fusesim._native import library
from fusesim.rules import RuleSet, load_rules, read_rule_set, switch_rules


class ConfigHandle(SettingsHandle):
    _library = library
    _kind = "config"
    _topic = "parameter"


class Config(Settings):
    """A preset, a core file or another Config, with changes: `Config("golden-cove", fusion="cons")`

    It maps every parameter to its value. `rules` is a shipped set or a rule file, and
    `rule_switches` turns single rules on or off by name.
    """

    def __init__(self, core: "StrPath | Config" = "gracemont", *, rules: StrPath | None = None,
                 rule_switches: Mapping[str, bool] | None = None, **parameters: Setting) -> None:
        #: The preset or file that it started from.
        self.name: str = core.name if isinstance(core, Config) else os.fspath(core)
        with core._open() if isinstance(core, Config) else ConfigHandle() as handle:
            if not isinstance(core, Config):
                handle._call("load", encode(core))
            text = core.rule_set.text if isinstance(core, Config) else None
            if rules is not None:
                text = load_rules(handle, rules)
            switch_rules(handle, rule_switches or {})
            handle.update(parameters)

            super().__init__(handle.read())
            self.rule_set: RuleSet = read_rule_set(handle, text)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Config) and self.rule_set != other.rule_set:
            return False
        return super().__eq__(other)

    def _open(self) -> SettingsHandle:
        handle = self._fill(ConfigHandle())
        self.rule_set._choose_in(handle)
        return handle


def describe_parameters() -> list[dict[str, Any]]:
    """Gives the name, help, bounds and choices of each parameter."""
    return list(library.descriptions("parameter"))
