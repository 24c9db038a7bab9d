"""Asks the commands which values their options take."""
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from help_text import ask


@dataclass
class Choices:
    #: What --set takes: each name, and its values unless they are numbers.
    settings: dict[str, list[str]] = field(default_factory=dict)
    #: The values of other flags, by the flag's last word.
    flags: dict[str, list[str]] = field(default_factory=dict)


def listed_in_refusal(program: Path, *arguments: str) -> list[str]:
    """An unknown name is answered with "...; the presets are a, b"."""
    refusal = subprocess.run([program, *arguments], stderr=subprocess.PIPE, text=True).stderr
    listed = re.search(r"; the \w+ are (.*)", refusal)
    if not listed:
        raise ValueError(f"{program.name} did not list its choices: {refusal}")
    return listed[1].split(", ")


def of_simulator(fusesim: Path) -> Choices:
    rows = re.findall(r"^\| `(\w+)` \| \S+ \| (.*?) \|", ask(fusesim, "parameters"), re.M)
    settings = {name: [] if " to " in values else values.split(", ") for name, values in rows}
    return Choices(settings, {"fusion": settings["fusion"],
                              "core": listed_in_refusal(fusesim, "core", "--core", "?"),
                              "rules": listed_in_refusal(fusesim, "core", "--rules", "?")})


def of_compiler(caif: Path) -> Choices:
    rows = re.findall(r"^(\w+)=(\S+)", ask(caif, "options"), re.M)
    settings = {name: [] if ".." in values else values.split("|") for name, values in rows}
    return Choices(settings, {"level": settings["level"], "fcaif": settings["level"],
                              "rules": settings["rules"], "hints": settings["hints"]})
