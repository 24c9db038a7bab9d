"""Generates C programs whose every function holds a pair that is awkward to pack."""
import itertools
from dataclasses import dataclass

SIZES = {"int8_t": 1, "uint8_t": 1, "int16_t": 2, "uint16_t": 2, "int32_t": 4, "uint32_t": 4,
         "int64_t": 8, "uint64_t": 8, "pointer": 8, "float": 4, "double": 8}
REALS = ("float", "double")

# An offset is a signed 12-bit number, so it ends at -2048 and 2047.
OFFSET_LIMITS = (-4096, -2048, 2048, 4096)
FRAME_SIZES = (16, 1024, 2000, 2032, 2048, 2064, 2112, 4080, 4096, 4128, 8208)

# More live values than either register file has.
LIVE_VALUES = 36

# The functions in this file are opaque to the cases, which are compiled apart from it.
RUNTIME = r"""
#include <stdint.h>
#include <stdio.h>
#include <string.h>

_Alignas(64) char global[2 * 4224];
volatile int64_t integers[64];
volatile double reals[64];
static uint64_t checksum;

void see_integers(int64_t a, int64_t b) { checksum = (checksum * 31 + a) * 37 + b; }

void see_reals(double a, double b)
{
    int64_t bits[2];
    memcpy(bits, (double[]){a, b}, sizeof bits);
    see_integers(bits[0], bits[1]);
}

void see_bytes(const char *bytes, long size)
{
    for (long i = 0; i < size / 8; i++)
        checksum = (checksum ^ checksum >> 32) * 31 + ((const uint64_t *)bytes)[i];
}

/* Every sign bit is set, so a wrong extension shows, and no floating-point value is a NaN. */
void fill(char *bytes, long size)
{
    for (long i = 0; i < size / 8; i++)
        ((uint64_t *)bytes)[i] = ((i + 1) * 0x9e3779b97f4a7c15 & 0x3f3f3f3f3f3f3f3f) |
                                 0x8080808080808080;
}

void run(const char *name, void test(char *, int64_t, double))
{
    checksum = 0;
    fill(global, sizeof global);
    for (int i = 0; i < 64; i++)
        reals[i] = integers[i] = 1000 + i;

    test(global + sizeof global / 2, -0x123456789abcdef, 1.0 / 3);

    see_bytes(global, sizeof global);
    for (int i = 0; i < 64; i++)
        see_reals(integers[i], reals[i]);
    printf("%s %016lx\n", name, checksum);
}
"""

PRELUDE = """
#include <stdint.h>
typedef void *pointer;
extern _Alignas(64) char global[];
extern volatile int64_t integers[];
extern volatile double reals[];
void see_integers(int64_t, int64_t), see_reals(double, double);
void see_bytes(const char *, long), fill(char *, long);
void run(const char *, void (char *, int64_t, double));
"""


@dataclass(frozen=True)
class Access:
    type: str
    offset: int

    @property
    def name(self):
        return f"{self.type}_{self.offset}".replace("-", "minus")

    def place(self, base):
        return f"*({self.type} *)({base} + {self.offset})"

    def value(self, addend):
        return f"({self.type})({'real' if self.type in REALS else 'integer'} + {addend})"


def loads(base, head, tail):
    """The values are widened as their types say, and used only after both are loaded."""
    def see(access, value):
        return (f"see_reals({value}, 0);" if access.type in REALS
                else f"see_integers((int64_t){value}, 0);")

    return (f"{{ {head.type} head = {head.place(base)}; {tail.type} tail = {tail.place(base)};"
            f" {see(head, 'head')} {see(tail, 'tail')} }}")


def stores(base, head, tail):
    return f"{head.place(base)} = {head.value(1)}; {tail.place(base)} = {tail.value(2)};"


def both_ways(label, base, head, tail):
    for kind in (loads, stores):
        yield f"{label}_{kind.__name__}_{head.name}_{tail.name}", kind(base, head, tail)


def types():
    for head, tail in itertools.product(SIZES, repeat=2):
        yield from both_ways("type", "base", Access(head, 8), Access(tail, 16))

    # One load, wanted under both extensions.
    for bits in (8, 16, 32):
        yield f"extensions_{bits}", f"""
            int{bits}_t head = *(int{bits}_t *)base, tail = *(int{bits}_t *)(base + 8);
            see_integers(head, (uint{bits}_t)tail);
            see_integers((uint{bits}_t)head, tail);"""


def offsets():
    for limit, type in itertools.product(OFFSET_LIMITS, ("int8_t", "uint32_t", "double")):
        size = SIZES[type]
        for low, high in ((-2 * size, -size), (-size, 0), (0, size), (-32, 32 - size)):
            pair = Access(type, limit + low), Access(type, limit + high)
            yield from both_ways("up", "base", *pair)
            yield from both_ways("down", "base", *reversed(pair))
            if limit > 0:
                yield from both_ways("global", "global", *pair)


def in_frame(declaration, size, between):
    """Stores and then loads a pair at each end of a local array, and where offsets run out."""
    starts = sorted({start for start in (0, 2024, 2040, size - 2056, size - 16)
                     if 0 <= start <= size - 16})
    code = f"{declaration}; fill(local, {size});"
    for start, type in itertools.product(starts, ("int64_t", "float")):
        pair = Access(type, start), Access(type, start + 8)
        code += f"""
            {between(stores("local", *pair))} see_bytes(local, {size});
            {between(loads("local", *pair))}"""
    return code


def frames():
    yield "frame_0", stores("base", Access("int64_t", 0), Access("int64_t", 8))
    for size in FRAME_SIZES:
        for kind, declaration in (
                ("plain", f"_Alignas(8) char local[{size}]"),
                ("realigned", f"_Alignas(256) char local[{size}]"),
                ("dynamic", f"_Alignas(8) char local[{size}], more[integers[0]]; fill(more, 8)")):
            yield f"frame_{size}_{kind}", in_frame(declaration, size, lambda code: code)


def under_pressure(code):
    """Volatile accesses stay in order, so every value is live while `code` runs."""
    numbers = range(LIVE_VALUES)
    before = "".join(f"int64_t i{n} = integers[{n}]; double r{n} = reals[{n}];" for n in numbers)
    after = "".join(f"integers[{n + 1}] = i{n}; reals[{n + 1}] = r{n};" for n in numbers)

    # A call would free the caller-saved registers, so the loaded values are shown afterwards.
    accesses, call, rest = code.strip("{}").partition(" see_")
    return f"{{ {before} {accesses} {after} {call}{rest} }}"


def pressure():
    for type, start in itertools.product(("int8_t", "int32_t", "int64_t", "double"), (0, 4096)):
        for name, code in both_ways("pressure", "base", Access(type, start),
                                    Access(type, start + 8)):
            yield name, under_pressure(code)
    for size in (16, 2064, 4128):
        yield f"pressure_frame_{size}", in_frame(f"_Alignas(8) char local[{size}]", size,
                                                 under_pressure)


def misaligned():
    """Members of a packed structure, the first or second of which may happen to be aligned."""
    for type, gap, start in itertools.product(("int16_t", "uint32_t", "int64_t", *REALS),
                                              (0, 1), (0, 1)):
        if start or gap:
            view = f"""struct __attribute__((packed, aligned(8))) {{
                char before[{start}]; {type} head; char gap[{gap}]; {type} tail;
            }} *view = (void *)base;"""
            name = f"misaligned_{type}_{start}_{gap}"
            yield f"{name}_loads", view + "see_reals(view->head, view->tail);"
            yield f"{name}_stores", view + "view->head = integer + 1; view->tail = integer;"


def program(cases):
    functions = "".join(f"void {name}(char *base, int64_t integer, double real) {{ {code} }}\n"
                        for name, code in cases.items())
    calls = "".join(f'run("{name}", {name});\n' for name in cases)
    return f"{PRELUDE}{functions}int main(void) {{\n{calls}}}\n"
