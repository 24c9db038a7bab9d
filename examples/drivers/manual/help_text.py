"""Reads a command's --help, and that of its subcommands, into a tree.

A help text is: lines of usage; then paragraphs, indented samples, and tables of flags or of
subcommands, in any order; then an example.
"""
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

#: A value after a space is told from the description by its capitals or its alternatives.
FLAG_ROW = re.compile(r"  (?P<names>-[\w-]+(?:, -[\w-]+)*)"
                      r"(?P<value>\[?=\S+| [A-Z]\S*| \S+\|\S+)?(?: +(?P<text>.*))?")
SUBCOMMAND_ROW = re.compile(r"  (?P<name>[a-z][a-z-]*)  +(?P<text>.*)")
FLAG_IN_USAGE = re.compile(r"\[(-[\w-]+)( [A-Z]\S*)\]")


@dataclass
class Row:
    """A flag with its other spellings, or a subcommand."""

    names: list[str]
    #: As the help has it: " FILE", "=FILE", "[=FILE]" or nothing.
    value: str
    text: str


@dataclass
class Block:
    """Prose, a sample whose layout matters, or a table under an optional heading."""

    lines: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


@dataclass
class Command:
    words: tuple[str, ...]
    summary: str
    usages: list[Row] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    example: list[str] = field(default_factory=list)
    subcommands: list["Command"] = field(default_factory=list)
    #: If not, its parent's help describes it.
    has_own_help: bool = True

    @property
    def name(self) -> str:
        return " ".join(self.words)

    def rows(self) -> list[Row]:
        return [row for block in self.blocks for row in block.rows]

    def flags(self) -> list[Row]:
        """Those of its tables, and those that only its usage shows."""
        listed = [row for row in self.rows() if row.names[0].startswith("-")]
        known = {name for row in listed for name in row.names}
        usages = " ".join(usage.names[0] for usage in self.usages if not self.subcommands)
        return listed + [Row([name], value, "") for name, value in FLAG_IN_USAGE.findall(usages)
                         if name not in known]

    def family(self) -> Iterator["Command"]:
        yield self
        for subcommand in self.subcommands:
            yield from subcommand.family()


def ask(program: Path, *arguments: str) -> str:
    return subprocess.run([program, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          text=True, check=True).stdout


def read_usage(line: str) -> Row:
    form, *text = re.split(r"  +", line.removeprefix("usage:").strip(), maxsplit=1)
    return Row([form], "", "".join(text))


def read_block(paragraph: str) -> Block:
    block = Block()
    for line in paragraph.splitlines():
        if row := FLAG_ROW.fullmatch(line):
            block.rows.append(Row(row["names"].split(", "), row["value"] or "", row["text"] or ""))
        elif row := SUBCOMMAND_ROW.fullmatch(line):
            block.rows.append(Row([row["name"]], "", row["text"]))
        elif not block.rows:
            block.lines.append(line)
        elif line.startswith("    "):
            block.rows[-1].text = f"{block.rows[-1].text} {line.strip()}".strip()
        else:
            raise ValueError(f"a table of the help has a line that is no row: {line!r}")
    return block


def read_subcommands(program: Path, command: Command) -> Iterator[Command]:
    for row in command.rows():
        name = row.names[0]
        text, refers, _ = row.text.partition(f"; see '{command.name} {name} --help'")
        if refers or not name.startswith("-"):  # A flag with a help of its own is a mode.
            yield read_command(program, (*command.words, name), text)

    for usage in command.usages:
        if verb := re.match(rf"{re.escape(command.name)} ([a-z]+)\b", usage.names[0]):
            yield Command((*command.words, verb[1]), usage.text, [usage], has_own_help=False)


def read_command(program: Path, words: tuple[str, ...], summary: str) -> Command:
    usage, *paragraphs, example = ask(program, *words[1:], "--help").strip().split("\n\n")
    if not usage.startswith("usage: ") or not example.startswith("Example: "):
        raise ValueError(f"'{' '.join(words)} --help' must go from a usage to an example")

    command = Command(words, summary, [read_usage(line) for line in usage.splitlines()],
                      [read_block(paragraph) for paragraph in paragraphs],
                      [line.strip() for line in example.removeprefix("Example:").splitlines()])
    command.subcommands = list(read_subcommands(program, command))
    return command
