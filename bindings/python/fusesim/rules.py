"""The fusion rules of a core."""
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from _caif_support.files import read_input
from _caif_support.handle import Handle
from _caif_support.library import StrPath, encode
from fusesim._native import Error, library


@dataclass(frozen=True)
class Rule:
    """See `fusesim_rule_info`."""

    name: str
    is_enabled: bool
    is_memory_pair: bool
    read_ports: int
    write_ports: int


@dataclass(frozen=True)
class RuleSet:
    """It holds a file's text, so it means the same after the file changes, and on any machine."""

    name: str
    #: A shipped set's name or a file's path; empty for the mode's own set.
    source: str
    rules: tuple[Rule, ...]
    #: None for a set that the library has itself.
    text: bytes | None = field(default=None, repr=False)

    @property
    def switches(self) -> dict[str, bool]:
        return {rule.name: rule.is_enabled for rule in self.rules}

    def _choose_in(self, config: Handle) -> None:
        if self.text is not None:
            config._call("parse_rules", encode(self.source), self.text, len(self.text),
                         encode(self.name))
        elif self.source:
            config._call("load_rules", encode(self.source))
        switch_rules(config, self.switches)


def _is_stream(path: str) -> bool:
    return Path(path).is_fifo() or Path(path).is_char_device()


def load_rules(config: Handle, source: StrPath) -> bytes | None:
    """Chooses a set. Gives the text if it came from a pipe, which cannot be read again."""
    path, set_name = os.fsdecode(source), None
    if ":" in path and not os.path.exists(path):
        path, set_name = path.rsplit(":", 1)
    if not _is_stream(path):
        config._call("load_rules", encode(source))
        return None

    try:
        text = read_input(path)
    except OSError as error:
        raise Error(f"cannot read '{path}': {error.strerror}", "parameter") from None
    config._call("parse_rules", encode(path), text, len(text),
                 library.ffi.NULL if set_name is None else encode(set_name))
    return text


def switch_rules(config: Handle, switches: Mapping[str, bool]) -> None:
    for name, is_enabled in switches.items():
        if not isinstance(is_enabled, bool):
            raise Error(f"the switch of the rule '{name}' must be True or False", "parameter")
        config._call("enable_rule", encode(name), is_enabled)


def read_rule_set(config: Handle, known_text: bytes | None) -> RuleSet:
    """`known_text` is what the handle's set was parsed from, if it was."""
    info = library.structure("rule_set_info")
    config._call("describe_rule_set", info)
    described = library.fields(info)

    rules = []
    rule = library.structure("rule_info")
    for index in range(described["rule_count"]):
        config._call("describe_rule", index, rule)
        rules.append(Rule(**library.fields(rule)))

    file = described["file"]
    if file and _is_stream(file):
        raise Error(f"a core file cannot take its rules from the pipe '{file}'; give it as `rules`",
                    "parameter")
    return RuleSet(described["name"], file or described["source"], tuple(rules),
                   Path(file).read_bytes() if file else known_text)
