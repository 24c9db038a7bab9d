"""Writes a command's completion script: a table of what may follow what, and the shell's reader.

suggest.sh explains the table's keys.
"""
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from choices import Choices
from help_text import Command, Row

HERE = Path(__file__).parent
FILE_PLACEHOLDERS = {"FILE", "OUT", "MODEL", "COMMAND"}
#: The settings whose value may be a file too.
FILE_SETTINGS = {"rules", "hints"}
COMMON_FLAGS = (Row(["--help"], "", "print the help"), Row(["--version"], "", "print the version"))


@dataclass(frozen=True)
class Offer:
    #: Each is a word, or a word, a colon and a description.
    words: Sequence[str] = ()
    #: "files", "folders" or nothing.
    paths: str = ""


Entries = Iterator[tuple[str, Offer]]


def spellings(flag: Row) -> Iterator[str]:
    for name in flag.names:
        if not flag.value.startswith("="):
            yield f"{name}:{flag.text}"
        if flag.value.startswith(("=", "[=")):
            yield f"{name}=:{flag.text}"


def values_of(flag: Row, choices: Choices) -> Entries:
    """The keys are what has been typed of the value: nothing, or a setting's name and "="."""
    topic = flag.names[-1].rpartition("-")[2]
    if topic == "set":
        yield "", Offer([f"{name}=" for name in choices.settings])
        for name, values in choices.settings.items():
            yield f"{name}=", Offer(values, "files" if name in FILE_SETTINGS else "")
        return

    value = flag.value.lstrip(" [=").rstrip("]")
    forms = [] if "=" in value else [form.partition(".")[0] for form in value.split("|")]
    named = [] if forms == ["N"] else choices.flags.get(topic, [])
    paths = "folders" if "DIR" in forms else "files" if FILE_PLACEHOLDERS & set(forms) else ""
    yield "", Offer([form for form in forms if form.isalpha() and form.islower()] or named, paths)


def operands_of(command: Command, choices: Choices) -> Offer:
    if verbs := [each for each in command.subcommands if not each.words[-1].startswith("-")]:
        return Offer([f"{each.words[-1]}:{each.summary}" for each in verbs])

    placeholders = {word for usage in command.usages
                    for word in re.findall(r"\b[A-Z_]+\b", usage.names[0])} - {"OPTION"}
    return Offer(choices.flags["rules"] if "SET" in placeholders else (),
                 "files" if placeholders else "")


def entries_of(command: Command, choices: Choices) -> Entries:
    flags = [*command.flags(), *COMMON_FLAGS]
    yield f"{command.name} ", operands_of(command, choices)
    yield f"{command.name} -", Offer([word for flag in flags for word in spellings(flag)])

    for flag in (flag for flag in flags if flag.value):
        for typed, offer in values_of(flag, choices):
            for name in flag.names:
                yield f"{command.name} {name}={typed}", offer
                if flag.value.startswith(" "):
                    yield f"{command.name} {name} {typed}", offer


def table(program: Command, choices: Choices) -> str:
    keys_by_answer: dict[str, list[str]] = {}
    for command in program.family():
        for key, offer in entries_of(command, choices):
            answer = f"choices=({shlex.join(offer.words)}) paths={offer.paths}"
            keys_by_answer.setdefault(answer, []).append(shlex.quote(key))

    cases = "".join("    " + " | \\\n    ".join(keys) + f")\n        {answer} ;;\n"
                    for answer, keys in keys_by_answer.items())
    return f"@ID@_look_up() {{\n    case $1 in\n{cases}    *) return 1 ;;\n    esac\n}}\n"


def write_script(shell: str, program: Command, choices: Choices) -> str:
    first_line = {"bash": "# Completes @PROGRAM@ in bash.\n", "zsh": "#compdef @PROGRAM@\n"}[shell]
    parts = (first_line, table(program, choices), (HERE / "suggest.sh").read_text(),
             (HERE / f"complete.{shell}").read_text())
    identifier = "_" + re.sub(r"\W", "_", program.name.replace("+", "x"))
    return "\n".join(parts).replace("@ID@", identifier).replace("@PROGRAM@", program.name)
