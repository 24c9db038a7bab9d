"""Random branchy functions in C, whose loads are valid only under the tests that guard them.

Beside the loads stand stores that may alias them, calls that write, and calls that unmap memory.
A load that runs too early therefore faults, or reads an old value.
"""
import random
import re

ELEMENTS = ("uint64_t", "uint64_t", "uint32_t", "uint32_t", "uint16_t", "int8_t")
DEEPEST = 3

#: A test, and the elements that it makes valid. `#` is a small number and `@` one up to it.
#: The runtime explains the parameters. `x` and `y` are any numbers, and `i` is a small one.
GUARDS = (
    ("n > #", ("p[@]", "p[n - 1 - @]")),
    ("i < n", ("p[i]", "p[0]")),
    ("i + # < n", ("p[i + @]",)),
    ("i > 0 && i <= n", ("p[i - 1]",)),
    ("maybe", ("maybe[@]",)),
    ("spare > #", ("sure[4 + @]",)),
    ("is_mapped", ("doomed[@]",)),
    ("is_mapped", ("doomed[@]", "doomed[x & 3]")),
    ("x < 16", ("$_table[x]",)),
    # `spare >> 8` is zero, so these imply `x < 16` in a way that no compiler can see.
    ("x >> 4 == (word)spare >> 8", ("$_table[x]",)),
    ("x > 15 && (tally++, x >> 4 == (word)spare >> 8)", ("$_table[x]",)),
    ("(long)x < 16 && (tally++, x >> 4 == (word)spare >> 8)", ("$_table[x]",)),
    ("(int)y >= 0 && (int)y < 12", ("$_table[(int)y + @]", "local[(int)y / 2]")),
    ("$_links[x & 3]", ("$_links[x & 3][@]",)),
)

#: Elements that are valid anywhere. `?` is a number below four.
ALWAYS_VALID = ("sure[?]", "sure[?]", "sure[x & 3]", "q[?]", "q[?]", "$_table[?]", "$_table[4 + ?]",
                "$_table[(y & 7) + ?]", "$_table[x % 13 + ?]", "$_table[(uint8_t)y >> 4]",
                "$_table[sure[?] & 15]", "local[?]", "local[y & 7]")

CONDITIONS = ("x >> 1? & 1", "y >> 2? & 3", "x > y", "i & 1", "spare != ?", "n != ?")

EFFECTS = ("runtime_observe(x);", "$_write(q, y);", "$_write(local, x);", "y = y + $_mix(x);",
           "x = x + $_read(q);", "tally += x;", "memset(q, (int)y, 2 * sizeof *q);",
           "is_mapped = runtime_may_unmap(doomed, x);", "is_mapped = runtime_may_unmap(doomed, y);")

CHANGES = ("x = x * 31 + y;", "x = y >> 59;", "y = y ^ x << 7;", "y = x >> 60;",
           "i = (long)(x >> 9 & 7);", "i = i + 1;")

#: The variables that a test may rest on, and the word by which an element depends on each.
DEPENDENTS = {"x": "x", "y": "y", "i": "i", "is_mapped": "doomed"}

FRAME = """typedef {element} $_element;
{linkage}$_element $_table[16], *$_links[4];
NOINLINE static void $_write($_element *to, word value) {{ to[value & 3] = ($_element)value; }}
NOINLINE static word $_read(const $_element *from) {{ return (word)from[1] + from[2]; }}
NOINLINE static word $_mix(word value) {{ return value * 0x9e3779b97f4a7c15 >> 7; }}

NOINLINE {linkage}word $_body($_element *p, long n, $_element *maybe, $_element sure[static 4],
    long spare, $_element *q, $_element *doomed, long i, word x, word y) {{
    $_element local[8] = {{1, 2, 3, 4, 5, 6, 7, 8}};
    int is_mapped = 1;
    word sum = (word)doomed[0] + doomed[3];
{body}
    return sum + x + y + $_read(local) + tally;
}}

static uint64_t $_run(const struct terrain *t) {{
    for (int k = 0; k < 16; k++) $_table[k] = ($_element)(t->x * (k + 1) >> 20);
    for (int k = 0; k < 4; k++) $_links[k] = t->y >> k & 1 ? t->sure : NULL;
    $_element *q = t->y % 5 ? t->any : $_table + t->x % 5;
    return $_body(t->array, t->count, t->maybe, t->sure, t->spare, q, t->doomed, t->index, t->x,
                  t->y) + $_read($_table);
}}"""


def without(valid: list[str], variables: list[str]) -> list[str]:
    """The elements that stay valid when those variables change."""
    return [place for place in valid
            if not any(re.search(rf"\b{DEPENDENTS[name]}\b", place) for name in variables)]


def assigned_in(lines: list[str]) -> list[str]:
    return [name for name in DEPENDENTS
            if any(line.lstrip().startswith(f"{name} = ") for line in lines)]


class Guards:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self._random = random.Random(seed)
        self._element = self._random.choice(ELEMENTS)

    def call(self, seed: int) -> str:
        return f"runtime_survey({self.name}_run, sizeof({self._element}), {seed});"

    def text(self) -> str:
        body = [line for _ in range(4) for line in self._block([], 0)]
        text = FRAME.format(element=self._element, linkage=self._random.choice(("", "static ")),
                            body="\n".join(f"    {line}" for line in body))
        return text.replace("$", self.name)

    def _fill(self, template: str) -> str:
        return template.replace("?", str(self._random.randrange(4)))

    def _place(self, valid: list[str]) -> str:
        is_guarded = valid and self._random.random() < 0.6
        return self._random.choice(valid) if is_guarded else self._fill(
            self._random.choice(ALWAYS_VALID))

    def _condition(self, valid: list[str]) -> str:
        if self._random.random() < 0.5:
            return f"{self._place(valid)} & {self._random.choice((1, 3, 7))}"
        return self._fill(self._random.choice(CONDITIONS))

    def _guard(self) -> tuple[str, list[str]]:
        test, places = self._random.choice(GUARDS)
        most = self._random.randrange(4)
        return test.replace("#", str(most)), [place.replace("@", str(number))
                                              for place in places for number in range(most + 1)]

    def _nested(self, head: str, valid: list[str], depth: int) -> list[str]:
        return [head + " {", *(f"    {line}" for line in self._block(valid, depth + 1)), "}"]

    def _branch(self, valid: list[str], depth: int) -> list[str]:
        test, more = self._guard() if self._random.random() < 0.55 else (self._condition(valid), [])
        if self._random.random() < 0.5:
            test = f"__builtin_expect(!!({test}), 1)"
        lines = self._nested(f"if ({test})", valid + more, depth)
        return lines + (self._nested("else", valid, depth) if self._random.random() < 0.4 else [])

    def _loop(self, valid: list[str], depth: int) -> list[str]:
        """The body may change any variable for the next round."""
        counter = f"k{depth}"
        limit, more = self._random.choice((("n", f"p[{counter}]"), ("3", f"$_table[{counter}]"),
                                           ("spare", f"sure[4 + {counter}]")))
        return self._nested(f"for (long {counter} = 0; {counter} < {limit}; {counter}++)",
                            [*without(valid, list(DEPENDENTS)), more], depth)

    def _statement(self, valid: list[str], depth: int) -> list[str]:
        kind, = self._random.choices(("load", "store", "effect", "change", "branch", "loop"),
                                     (8, 2, 2, 1, *((7, 1) if depth < DEEPEST else (0, 0))))
        if kind == "load":
            return [f"sum = sum * 3 + {self._place(valid)};"]
        if kind == "store":
            return [f"{self._place(valid)} = ($_element)(sum + x);"]
        if kind == "effect":
            return [self._random.choice(EFFECTS)]
        if kind == "change":
            return [self._random.choice(CHANGES)]
        return self._branch(valid, depth) if kind == "branch" else self._loop(valid, depth)

    def _block(self, valid: list[str], depth: int) -> list[str]:
        lines: list[str] = []
        for _ in range(self._random.randint(1, 4)):
            lines += self._statement(valid, depth)
            valid = without(valid, assigned_in(lines))
        return lines
