"""Random scenes in C, in which pointers travel by every way that an alias analysis must follow.

A scene sends pointers into a few objects down some channels, and hands what comes out to a block
of accesses and calls. The block wants to pair across them, which is right only for some objects.
"""
import random

#: A pointer starts at one of an object's first words, and is used up to REACH words further on.
WORDS, REACH = 12, 6

#: Ways for a pointer to come back unchanged: the body of a function of `p`. `$` is a fresh name.
CHANNELS = (
    ("", "return p;"),
    ("static word *$_slot; NOINLINE static word *$_get(void) { return $_slot; }",
     "$_slot = p; return $_get();"),
    ("word *$_slot;", "$_slot = p; runtime_opaque(0); return $_slot;"),
    ("NOINLINE static word *$_get(struct couple *c) { return c->second; }",
     "struct couple c = {spare, p}; return $_get(&c);"),
    ("NOINLINE static word *$_get(struct couple c, struct couple d) { return d.first; }",
     "return $_get((struct couple){spare, spare}, (struct couple){p, spare});"),
    ("NOINLINE static word *$_get(struct triple t) { return t.items[runtime_opaque(2)]; }",
     "return $_get((struct triple){{spare, spare, p}});"),
    ("NOINLINE static struct couple $_make(word *p) { return (struct couple){spare, p}; }",
     "return $_make(p).second;"),
    ("NOINLINE static void $_put(struct couple *c, word *p) { c->first = spare; c->second = p; }",
     "struct couple *c = malloc(sizeof *c); $_put(c, p); c = realloc(c, 4096);"
     " word *q = c->second; free(c); return q;"),
    ("NOINLINE static word *$_get(word **second) {"
     " return ((struct couple *)((char *)second - offsetof(struct couple, second)))->first; }",
     "struct couple c = {p, spare}; return $_get(&c.second);"),
    ("NOINLINE static void $_copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }",
     "struct triple from = {{spare, p, spare}}; struct couple to = {spare, spare};"
     " $_copy(&to, &from.items[1], runtime_opaque(sizeof to)); return to.first;"),
    ("NOINLINE static void $_copy(char *to, const char *from, size_t n) {"
     " while (n--) *(volatile char *)to++ = *from++; }",
     "word *q = spare; $_copy((char *)&q, (char *)&p, sizeof p); return q;"),
    ("NOINLINE static word *$_get(uintptr_t bits) { return (word *)~bits; }",
     "return $_get(~(uintptr_t)p);"),
    ("", "return (word *)runtime_opaque((uintptr_t)p);"),
    ("union $_both { double number; word *pointer; };"
     " NOINLINE static word *$_get(double number) { return (union $_both){number}.pointer; }",
     "return $_get((union $_both){.pointer = p}.number);"),
    ("NOINLINE static word *$_get(int count, ...) { va_list list; va_start(list, count);"
     " word *q = 0; while (count--) q = va_arg(list, word *); va_end(list); return q; }",
     "return $_get((int)runtime_opaque(2), spare, p);"),
    ("static word *$_spare(word *p) { return spare; } static word *$_same(word *p) { return p; }"
     " static word *(*$_table[])(word *) = {$_spare, $_same};",
     "return $_table[runtime_opaque(1)](p);"),
    ("", "return runtime_launder(p);"),
    ("", "runtime_keep(p); word *q = runtime_kept(); runtime_keep(NULL); return q;"),
    ("static word *$_slot = spare; static void $_put(word *p) { $_slot = p; }",
     "$_slot = spare; runtime_call_back($_put, p); return $_slot;"),
    ("static word *$_slot = spare; static void $_put(word *p) { $_slot = p; }",
     "$_slot = spare; runtime_call_in_thread($_put, p); return $_slot;"),
    ("static jmp_buf $_back; static word *$_slot;"
     " NOINLINE static void $_put(word *p) { $_slot = p; longjmp($_back, 1); }",
     "$_slot = spare; if (setjmp($_back) == 0) { $_put(p); $_slot = spare; } return $_slot;"),
    ("static word *$_slot;",
     "__atomic_exchange_n(&$_slot, p, __ATOMIC_ACQ_REL);"
     " return __atomic_exchange_n(&$_slot, spare, __ATOMIC_ACQ_REL);"),
    ("NOINLINE static word *$_get(word **slot, word *p, int depth) { word *own = p;"
     " word *q = depth ? $_get(&own, spare, depth - 1) : (own = spare, *slot);"
     " runtime_opaque(0); return q; }",
     "return $_get(&p, p, (int)runtime_opaque(1));"),
    ("NOINLINE static void $_swap(word **a, word **b) { word *t = *a; *a = *b; *b = t; }",
     "word *q = spare; $_swap(&p, &q); return q;"),
    ("static word *$_slot; NOINLINE static void $_put(word *p, word really) {"
     " if (really) $_slot = p; }",
     "$_put(p, runtime_opaque(1)); $_put(spare, runtime_opaque(0)); return $_slot;"),
    ("", "word *q; __asm__(\"mv %0, %1\" : \"=r\"(q) : \"r\"(p)); return q;"),
    ("", "return memmove(p, p, runtime_opaque(0));"),
    ("NOINLINE static word *$_get(word *p) { return p - 2; }", "return $_get(p + 2);"),
)

#: Where an object lives: a definition outside the scene, and one inside it.
OBJECTS = (
    (f"static word $[{WORDS}];", ""),
    (f"word $[{WORDS}];", ""),
    ("", f"word $[{WORDS}] = {{0}};"),
    ("", f"word *$ = calloc({WORDS}, sizeof(word));"),
    (f"NOINLINE static word *$_make(void) {{ return calloc({WORDS}, sizeof(word)); }}",
     "word *$ = $_make();"),
)

#: What a block may call, as the body of a function of `p`. `@` is a pointer set by the scene.
CALLEES = (
    "p[1] += 3;", "p[0] ^= p[2];", "tally += p[1];", "tally++;", "@[1] += 5;", "tally += @[0];",
    "runtime_write_kept();", "runtime_observe(p[1]);", "memset(p, 7, 2 * sizeof *p);",
    "for (int i = 0; i < 3; i++) p[i + 1] += p[i];",
    "if (p[0] % 61 == 1) { runtime_observe_memory(@, 4 * sizeof *p); runtime_report(1); }",
)

PRELUDE = f"""typedef uint64_t word;
struct couple {{ word *first, *second; }};
struct triple {{ word *items[3]; }};
static word spare[{WORDS}], tally;"""

POINTERS = ("p", "q", "r")


class Scene:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self._random = random.Random(seed)
        self._definitions = [f"static word *{name}_aside = spare;"]
        self._objects: list[str] = []

    def _define(self, template: str, result: str = "", body: str = "") -> str:
        """Adds definitions under a fresh name; with a `result` type, also a function of `p`."""
        name = f"{self.name}_{len(self._definitions)}"
        function = f"\nNOINLINE static {result} $(word *p) {{ {body} }}" if result else ""
        text = (template + function).replace("@", f"{self.name}_aside")
        self._definitions.append(text.replace("$", name).strip())
        return name

    def _declare_object(self) -> str:
        outside, inside = self._random.choice(OBJECTS)
        self._objects.append(name := self._define(outside))
        step = self._random.randrange(1, 1000)
        fill = f"for (int i = 0; i < {WORDS}; i++) $[i] = runtime_opaque(i * {step} + 2);"
        return f"{inside} {fill}".replace("$", name).strip()

    def _pointer(self) -> str:
        pointer = f"{self._random.choice(self._objects)} + {self._random.choice((0, 0, 1, 2, 6))}"
        for _ in range(self._random.choice((0, 1, 1, 1, 2))):
            helpers, body = self._random.choice(CHANNELS)
            pointer = f"{self._define(helpers, 'word *', body)}({pointer})"
        return pointer

    def _statement(self, number: int) -> str:
        choose = self._random.choice
        pointer, index = choose(POINTERS), self._random.randrange(REACH - 2)
        earlier = f"v{self._random.randrange(number + 1)}"
        kind = choose(("load",) * 5 + ("store",) * 4 + ("call", "narrow"))
        value = {"load": f"{pointer}[{index}]",
                 "narrow": f"((unsigned char *){pointer})[{index * 8 + choose((0, 1))}]",
                 }.get(kind, f"{earlier} * 3 + {number}")

        effect = ""
        if kind == "store":
            effect = f" {pointer}[{index}] = v{number + 1};"
        elif kind == "call":
            effect = f" {self._define('', 'void', choose(CALLEES))}({pointer});"
        return f"word v{number + 1} = {value};{effect}"

    def _block(self) -> list[str]:
        count = self._random.randint(6, 16)
        total = " + ".join(f"v{number} * {2 * number + 1}" for number in range(count + 1))
        return ["word v0 = runtime_opaque(9);", *map(self._statement, range(count)),
                f"runtime_observe({total});"]

    def _with_pointers(self, lines: list[str]) -> list[str]:
        return ["{", *(f"word *{name} = {self._pointer()};" for name in POINTERS), *lines, "}"]

    def _performance(self) -> list[str]:
        """The block is in a function of its own, or in the scene itself."""
        if self._random.random() < 0.3:
            return self._with_pointers(self._block())

        body = "\n    ".join(self._block())
        parameters = ", ".join(f"word *{name}" for name in POINTERS)
        name = self._define(f"NOINLINE static void $({parameters}) {{\n    {body}\n}}")
        return [line for _ in range(self._random.choice((1, 1, 2)))
                for line in self._with_pointers([f"{name}({', '.join(POINTERS)});"])]

    def text(self) -> str:
        lines = [self._declare_object() for _ in range(self._random.randint(2, 4))]
        lines.append(f"{self.name}_aside = {self._pointer()};")
        if self._random.random() < 0.3:
            lines.append(f"runtime_keep({self._pointer()});")

        lines += self._performance()
        lines += [f"for (int i = 0; i < {WORDS}; i++) runtime_observe({name}[i]);"
                  for name in self._objects]
        lines += ["runtime_keep(NULL);", "runtime_observe(tally);", "runtime_report(0);"]
        body = "\n    ".join(lines)
        return "\n".join([*filter(None, self._definitions),
                          f"NOINLINE static void {self.name}(void) {{\n    {body}\n}}"])
