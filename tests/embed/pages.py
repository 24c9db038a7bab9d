"""Reads the manual's blocks of code, and the marker that may stand on the line before each.

    <!-- saved as: NAME -->       later commands of the page find the block in this file
    <!-- quoted from: PATH -->    it is an excerpt of this file; a line of `...` is a gap
    <!-- tested by: PATH -->      this test, which names the page, covers it
    <!-- not run: REASON -->      it cannot be run
"""
import re
import textwrap
from typing import NamedTuple

from harness.commands import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKERS = ("saved as", "quoted from", "tested by", "not run")
FENCE = re.compile(r"^(?: *<!-- ([^:\n]+): ([^\n]+) -->\n+)?( *)```(\S*)\n(.*?)^\3```$",
                   re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    place: str
    language: str
    text: str
    marker: str | None
    argument: str | None


def read_blocks(page):
    text = page.read_text()
    blocks = []
    for match in FENCE.finditer(text):
        marker, argument, _, language, code = match.groups()
        line = text.count("\n", 0, match.start(4)) + 1
        blocks.append(Block(f"{page.name}:{line}", language, textwrap.dedent(code), marker,
                            argument))
    return blocks


def is_excerpt(excerpt, whole):
    """Whether its parts occur in order, however they are spaced."""
    parts = re.split(r"^ *\.\.\.$", excerpt, flags=re.MULTILINE)
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in parts)
    return re.search(pattern, " ".join(whole.split())) is not None


def read_session(text):
    """Splits a `console` block into a script and the output that it shows."""
    command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
    return "".join(command.findall(text)), command.sub("", text)
