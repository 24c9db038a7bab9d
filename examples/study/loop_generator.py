"""Random loop nests in C, free of undefined behaviour, in the shapes that level full rewrites.

Each kernel comes with a rehearsal: the same loops, which only name the elements that the kernel
may access. From that, examples/workloads/random/exercise.c sizes and places the arrays.
"""
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

Item = TypeVar("Item")

SIZES = ("n0", "n1", "n2", "n3")
#: By the depth of the nest, so that a run stays short.
LARGEST_SIZE = {1: 70, 2: 19, 3: 10, 4: 6}
#: Signed ones first. A loop on an unsigned counter skips a negative size by a test of its own.
COUNTER_TYPES = ("int", "int", "int", "long", "short", "size_t", "unsigned", "uint8_t")
MAY_LEAVE = "runtime_may_leave();"


@dataclass(frozen=True)
class Element:
    name: str
    content: str
    #: Sums and products are made in this type, which cannot overflow.
    arithmetic: str


FLOATS = (Element("float", "CONTENT_FLOAT", "float"), Element("double", "CONTENT_DOUBLE", "double"))
INTEGERS = tuple(Element(f"{sign}int{bits}_t", "CONTENT_INTEGER", f"uint{max(bits, 32)}_t")
                 for bits in (8, 16, 32, 64) for sign in ("", "u"))


@dataclass
class Code:
    """Some lines of a kernel, and the matching ones of its rehearsal."""

    kernel: list[str] = field(default_factory=list)
    rehearsal: list[str] = field(default_factory=list)

    def add(self, kernel: str, rehearsal: str = "") -> None:
        self.kernel += [kernel] if kernel else []
        self.rehearsal += [rehearsal] if rehearsal else []

    def add_to_both(self, line: str) -> None:
        self.add(line, line)


def _indented(lines: list[str]) -> str:
    text, depth = [], 0
    for line in lines:
        depth -= line.startswith("}")
        text.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(text)


class Kernel:
    def __init__(self, name: str, seed: int, obeys_strict_aliasing: bool) -> None:
        self.name = name
        self._random = random.Random(seed)
        self._obeys_strict_aliasing = obeys_strict_aliasing
        self._elements = self._choose_elements()
        self._arithmetic = self._elements[0].arithmetic
        self._depth = self._pick((1, 1, 2, 2, 2, 3, 3, 4))

        # Most kernels are tame, since one oddity is enough to keep a pass away.
        self._wildness = self._pick((0.0, 0.3, 0.3, 1.0, 2.0))
        self._counter_type = self._pick(COUNTER_TYPES)
        self._counters: list[str] = []
        self._sums = ["total"]
        self._walks: dict[int, str] = {}  # By array: the index that it has walked on to.
        self._indices: dict[int, list[tuple[str, ...]]] = {}  # By array: the terms used so far.
        self._branches_on_data = False
        self._is_certain = True  # Whether the kernel gets here whenever its rehearsal does.
        self._code = Code()
        self._write_loop()

        # A rehearsal has no data, so it cannot tell how far such a kernel gets before it leaves.
        if self._branches_on_data:
            self._code.rehearsal = [line for line in self._code.rehearsal if line != MAY_LEAVE]

    def _pick(self, items: Sequence[Item]) -> Item:
        return self._random.choice(items)

    def _often(self, chance: float) -> bool:
        return self._random.random() < chance

    def _oddly(self, chance: float) -> bool:
        return self._often(chance * self._wildness)

    def _choose_elements(self) -> list[Element]:
        kinds = self._pick((FLOATS, INTEGERS))
        usual, mixes = self._pick(kinds), self._often(0.3)
        return [self._pick(kinds) if mixes else usual for _ in range(self._random.randint(2, 4))]

    def _family(self, element: Element) -> int:
        """Integers of different widths overlap only where the compiler was told that they may."""
        if element in INTEGERS and not self._obeys_strict_aliasing:
            return 0
        return self._elements.index(element)

    def _term(self, counter: str, is_innermost: bool) -> str:
        """Indices are signed, or wrap at 64 bits, so they mean what they say."""
        is_narrow_unsigned = self._counter_type == "unsigned"
        counter = f"(long){counter}" if is_narrow_unsigned else counter
        if self._oddly(0.04):
            return self._pick((f"({counter} & 3)", f"{counter} / 2", f"(uint8_t)({counter} + 250)"))
        if is_innermost:
            return self._pick([counter] * 6 + [f"{counter} * 2", f"{counter} * 3", f"-{counter}"])
        return f"{counter} * {self._pick([*SIZES, *SIZES, '1', '2', '7', '16', '(n0 + 2)'])}"

    def _index(self, array: int, is_store: bool) -> str:
        """Accesses to an array mostly share their terms, so that they can pair or depend."""
        known = [terms for terms in self._indices.get(array, [])
                 if len(terms) == len(self._counters)]
        if known and self._often(0.8):
            terms = self._pick(known)
        else:
            adjacent = self._pick([*self._counters, self._counters[-1]])
            terms = tuple(self._term(counter, counter == adjacent or self._often(0.2))
                          if self._often(0.9 if is_store else 0.75) else ""
                          for counter in self._counters)
            self._indices.setdefault(array, []).append(terms)
        return " + ".join([*filter(None, terms), str(self._pick((0, 0, 0, 0, 1, 1, 2, 3, -1)))])

    def _access(self, is_store: bool = False) -> str:
        """The first array is the usual output."""
        others = range(1, len(self._elements))
        array = 0 if self._often(0.85 if is_store else 0.08) else self._pick(others)
        if array in self._walks and self._often(0.8):
            offset = self._pick((0, 0, 1, 2))
            self._code.add("", f"runtime_touch({array}, {self._walks[array]} + {offset});")
            return f"walker{array}[{offset}]"

        index = self._index(array, is_store)
        self._code.add("", f"runtime_touch({array}, {index});")
        return f"a{array}[(long)({index})]"

    def _load(self) -> str:
        return f"({self._arithmetic}){self._access()}"

    def _value(self, depth: int) -> str:
        if depth == 0:
            if self._oddly(0.1):
                counter = f"({self._arithmetic}){self._pick(self._counters)}"
                return self._pick([*self._sums, counter])
            return self._load() if self._often(0.9) else self._pick(("3", "5"))

        left, right = self._value(depth - 1), self._value(self._random.randrange(depth))
        if self._often(0.1):
            return f"({left} > {right} ? {left} : {right})"
        is_float = self._elements[0] in FLOATS
        return f"({left} {self._pick('+-**' if is_float else '+-*^')} {right})"

    def _write_store(self, value: str) -> None:
        target = self._access(is_store=True)
        if self._often(0.3):
            value = f"({self._arithmetic}){target} + {value}"
        self._code.add(f"{target} = {value};")

    def _write_call(self) -> None:
        if self._often(0.5):
            self._code.add_to_both(MAY_LEAVE)
        elif self._often(0.5):
            self._code.add("runtime_disturb();")
        else:
            self._code.add(f"bump_{self.name}(&a0[(long)({self._counters[-1]})]);",
                           f"runtime_touch(0, {self._counters[-1]});")

    def _write_branch(self) -> None:
        counter = self._pick(self._counters)
        is_on_counters = self._often(0.6)
        if is_on_counters:
            self._code.add_to_both("if (" + self._pick((
                f"{counter} > 0", f"(long){counter} + 1 < {self._pick(SIZES)}", f"{counter} % 3",
                f"(long){counter} != (long){self._counters[0]}", "n3 > 2")) + ") {")
        else:
            self._branches_on_data = True
            self._code.add(f"if ({self._load()} > ({self._arithmetic}){self._access()}) {{", "{")

        was_certain = self._is_certain
        self._is_certain = was_certain and is_on_counters
        self._write_statement()
        if self._often(0.15):
            # The rehearsal must go on wherever the kernel might.
            self._code.add("break;", "break;" * self._is_certain)
        self._is_certain = was_certain
        self._code.add_to_both("}")

    def _write_statement(self) -> None:
        if self._oddly(0.06):
            self._write_call()
        elif self._oddly(0.15):
            self._write_branch()
        elif self._often(0.75 if len(self._sums) > 1 else 0.15):
            self._code.add(f"{self._sums[-1]} += {self._value(self._pick((0, 1, 1, 2)))};")
        else:
            self._write_store(self._value(self._pick((0, 1, 1, 2))))

    def _bound(self) -> str:
        size = SIZES[len(self._counters)]
        if self._counters and self._oddly(0.12):
            return f"(int){self._counters[-1]} + {self._pick((0, 1, 2))}"
        if self._often(0.25):
            return str(self._random.randint(1, 2 * LARGEST_SIZE[self._depth]))
        return size if self._often(0.85) else self._pick((f"{size} - 1", f"{size} * 2", "n0"))

    def _loop_header(self, counter: str) -> str:
        kind, bound = self._counter_type, self._bound()
        if kind.startswith(("u", "size_t")) or self._often(0.1):
            bound = f"({kind})({bound} > 0 ? {bound} : 0)"
            extra = [f"{kind} {counter} = 0; {counter} != {bound}; {counter}++",
                     f"{kind} {counter} = {bound}; {counter}-- > 0;"]
        else:
            extra = [f"{kind} {counter} = {bound} - 1; {counter} >= 0; {counter}--",
                     f"{kind} {counter} = {bound}; {counter} > 0; {counter} -= 2"]

        start, step = self._pick((0, 0, 1, 2)), self._pick((1, 1, 2, 3))
        return self._pick([
            *[f"{kind} {counter} = 0; {counter} < {bound}; {counter}++"] * 6, *extra,
            f"{kind} {counter} = {start}; {counter} < {bound}; {counter} += {step}",
            f"{kind} {counter} = {start}; {counter} <= {bound}; {counter} += {step}"])

    def _start_walk(self, array: int) -> None:
        start = self._index(array, is_store=False) if self._counters else "0"
        self._walks[array] = f"walked{array}"
        self._code.add(f"{self._elements[array].name} *walker{array} = a{array} + (long)({start});",
                       f"long walked{array} = {start};")
        self._code.add("", f"runtime_touch({array}, walked{array});")

    def _step_walk(self, array: int) -> None:
        """A pointer may come to rest just past its array, but no further."""
        step = self._pick((1, 1, 1, 2))
        self._code.add(f"walker{array} += {step};",
                       f"runtime_touch({array}, (walked{array} += {step}) - 1);")
        del self._walks[array]

    def _write_inner_loop(self) -> None:
        self._code.add_to_both("{")
        has_sum = self._often(0.6)
        if has_sum:
            start = self._load() if self._often(0.3) else "0"
            self._sums.append(f"sum{len(self._counters)}")
            self._code.add(f"{self._arithmetic} {self._sums[-1]} = {start};")

        self._write_loop()
        if has_sum:
            self._write_store(self._sums.pop())
        self._code.add_to_both("}")

    def _write_body(self) -> None:
        if len(self._counters) == self._depth:
            for _ in range(self._pick((1, 1, 1, 2, 2, 3))):
                self._write_statement()
            return

        if self._oddly(0.2):
            self._write_statement()
        for _ in range(1 + self._often(0.15)):
            self._write_inner_loop()
        if self._oddly(0.2):
            self._write_statement()

    def _write_loop(self) -> None:
        walking = [array for array in range(len(self._elements))
                   if array not in self._walks and self._often(0.08)]
        for array in walking:
            self._start_walk(array)

        counter = f"i{len(self._counters)}"
        self._code.add_to_both(f"for ({self._loop_header(counter)}) {{")
        self._counters.append(counter)
        self._write_body()
        for array in walking:
            self._step_walk(array)
        self._counters.pop()
        self._code.add_to_both("}")

    def _kernel_function(self) -> list[str]:
        arrays = (f"{element.name} *a{array}" for array, element in enumerate(self._elements))
        parameters = [*arrays, *(f"int {size}" for size in SIZES)]
        result = "runtime_bits(total)" if self._elements[0] in FLOATS else "total"
        return [f"NOINLINE static void bump_{self.name}({self._elements[0].name} *element) {{",
                f"*element = ({self._arithmetic})*element + 1;", "}",
                f"NOINLINE uint64_t {self.name}({', '.join(parameters)}) {{",
                f"{self._arithmetic} total = 0;", *self._code.kernel, f"return {result};", "}"]

    def _description(self) -> list[str]:
        sizes = [f"sizes[{index}]" for index in range(len(SIZES))]
        arguments = [*(f"arrays[{array}]" for array in range(len(self._elements))), *sizes]
        arrays = (f"{{sizeof({element.name}), {element.content}, {self._family(element)}}}"
                  for element in self._elements)
        return [f"UNOPTIMIZED static void rehearse_{self.name}(const int *sizes) {{",
                f"int {', '.join(map(' = '.join, zip(SIZES, sizes)))};", *self._code.rehearsal, "}",
                f"static uint64_t run_{self.name}(void *const *arrays, const int *sizes) {{",
                f"return {self.name}({', '.join(arguments)});", "}",
                f"static const struct kernel {self.name}_description = {{",
                f"{{{', '.join(arrays)}}},",
                f"{{{', '.join([str(LARGEST_SIZE[self._depth])] * len(SIZES))}}},",
                f"rehearse_{self.name}, run_{self.name}", "};"]

    def text(self) -> str:
        return _indented([*self._kernel_function(), *self._description()])
