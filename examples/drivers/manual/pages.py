"""Writes a command's help as a manual page."""
import re
import textwrap
from collections.abc import Iterator, Sequence

from help_text import Block, Command, Row

#: What troff would otherwise interpret, or typeset as something that cannot be typed.
ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga",
                         "^": r"\(ha", "~": r"\(ti"})
PLACEHOLDER = re.compile(r"\b[A-Z][A-Z_]*\b")
#: A sample's line fits an 80-column terminal after the page's margins.
SAMPLE_COLUMNS = 68


def page_name(command: Command) -> str:
    return "-".join(word.lstrip("-") for word in command.words)


def escape(text: str) -> str:
    return re.sub(r"^\.", r"\\&.", text.translate(ESCAPES))


def syntax(text: str) -> str:
    """What is typed as it stands is bold, and a placeholder is in italics."""
    marked = PLACEHOLDER.sub(r"\\fI\g<0>\\fB", text.translate(ESCAPES))
    return rf"\fB{marked}\fR"


def sample(lines: Sequence[str]) -> Iterator[str]:
    yield from (".PP", ".EX", *map(escape, lines), ".EE")


def continued(command_line: str) -> list[str]:
    """Breaks a long command as a shell would have it, and never inside quotes."""
    lines = [""]
    for word in re.findall(r"(?:'[^']*'|\S)+", command_line):
        if lines[-1] and len(lines[-1]) + len(word) > SAMPLE_COLUMNS:
            lines[-1] += "\\"
            lines.append("    ")
        lines[-1] += f"{word} "
    return [line.rstrip() for line in lines]


def entry(row: Row) -> Iterator[str]:
    yield from (".TP", syntax(", ".join(row.names) + row.value), escape(row.text))


def prose(block: Block) -> Iterator[str]:
    if block.lines[0].startswith(" "):
        yield from (".RS", *sample(textwrap.dedent("\n".join(block.lines)).splitlines()), ".RE")
    else:
        yield from (".PP", *map(escape, block.lines))


def tables(title: str, blocks: Sequence[Block]) -> Iterator[str]:
    if blocks:
        yield f".SH {title}"
    for block in blocks:
        if block.lines:
            yield f'.SS "{escape(" ".join(block.lines).rstrip(":"))}"'
        for row in block.rows:
            yield from entry(row)


def body(command: Command) -> Iterator[str]:
    yield from (".SH NAME", rf"{escape(page_name(command))} \- {escape(command.summary)}")

    yield ".SH SYNOPSIS"
    for usage in command.usages:
        yield from entry(usage) if usage.text else (syntax(usage.names[0]), ".br")

    yield ".SH DESCRIPTION"
    for block in command.blocks:
        if not block.rows:
            yield from prose(block)

    tabular = [block for block in command.blocks if block.rows]
    of_flags = [block for block in tabular if block.rows[0].names[0].startswith("-")]
    yield from tables("COMMANDS", [block for block in tabular if block not in of_flags])
    yield from tables("OPTIONS", of_flags)

    yield ".SH EXAMPLE"
    yield from sample([line for each in command.example for line in continued(each)])


def write_page(command: Command, version: str, relatives: Sequence[str]) -> str:
    """It has no date, so that equal sources give equal pages."""
    title = escape(page_name(command).upper())
    references = ",\n".join(rf"\fB{escape(name)}\fR(1)" for name in relatives)
    lines = [f'.TH {title} 1 "" "CAIF {version}" "CAIF Manual"', ".nh", ".ad l", *body(command),
             *([".SH SEE ALSO", references] if relatives else [])]
    text = "\n".join(lines) + "\n"
    return re.sub(r"^(\.SH .*\n)\.PP\n|\.br\n(?=\.SH)", r"\1", text, flags=re.M)
