"""A table of text and numbers, for a terminal, Markdown or HTML."""
import html
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    value: float | None
    style: str = "{:.1f}"
    #: A loss stands out wherever the medium allows.
    is_loss: bool = False

    def __str__(self) -> str:
        return "n/a" if self.value is None else self.style.format(self.value)


def percent(value: float | None) -> Number:
    return Number(value, "{:.1f}%")


def gain(value: float | None, decimals: int = 1, unit: str = "%") -> Number:
    # Adding zero turns a rounded -0.0 into 0.0.
    shown = None if value is None else round(value, decimals) + 0.0
    return Number(shown, f"{{:+.{decimals}f}}{unit}", is_loss=shown is not None and shown < 0)


Cell = str | Number


@dataclass(frozen=True)
class Grid:
    title: str
    headings: list[str]
    rows: list[list[Cell]]

    def _is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Number) for row in self.rows)

    def text(self) -> str:
        lines = [self.headings, *([str(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines)]
        aligns = [str.rjust if self._is_numeric(column) else str.ljust
                  for column in range(len(widths))]
        return "\n".join([self.title, *(
            "  ".join(align(cell, width) for cell, align, width in zip(line, aligns, widths))
            .rstrip() for line in lines)])

    def markdown(self) -> str:
        def show(cell: Cell) -> str:
            if isinstance(cell, Number):
                return f"**{cell}**" if cell.is_loss else str(cell)
            return "".join(f"\\{mark}" if mark in "\\|<*`[" else mark
                           for mark in " ".join(cell.split()))

        rule = ["--:" if self._is_numeric(at) else "---" for at in range(len(self.headings))]
        lines = [self.headings, rule, *([show(cell) for cell in row] for row in self.rows)]
        return f"### {self.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def html(self) -> str:
        def element(tag: str, cell: Cell, column: int) -> str:
            classes = ["number"] * self._is_numeric(column)
            classes += ["loss"] * (isinstance(cell, Number) and cell.is_loss)
            return f'<{tag} class="{" ".join(classes)}">{html.escape(str(cell))}</{tag}>'

        def line(tag: str, cells: list[Cell]) -> str:
            return f"<tr>{''.join(element(tag, cell, at) for at, cell in enumerate(cells))}</tr>"

        body = "\n".join(line("td", row) for row in self.rows)
        return (f'<div class="table"><table><caption>{html.escape(self.title)}</caption>\n'
                f"<thead>{line('th', list(self.headings))}</thead>\n{body}</table></div>")
