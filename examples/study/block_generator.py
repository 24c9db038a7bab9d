"""Seeded random blocks of RISC-V assembly, dense in what a scheduler can get wrong.

Three registers of a block always point into one buffer, near one another, so that accesses alias
often and never fault. tp points to a table of such pointers, and gp to where results go.
"""
import random
from collections.abc import Callable
from dataclasses import dataclass

INTEGERS = {"s0": 8, "s1": 9, "a0": 10, "a1": 11, "a2": 12, "a3": 13, "a4": 14, "a5": 15,
            "t1": 6, "t2": 7}
FLOATS = {"fa0": 42, "fa1": 43, "fa2": 44, "ft0": 32}
SPARES = {"t3": 28, "a6": 16, "ft1": 33}  # No block mentions them, but it may be allowed to.
NUMBERS = INTEGERS | FLOATS | SPARES
POINTERS = ("a0", "a3", "s0")
DATA = tuple(name for name in INTEGERS if name not in POINTERS)
LOOP_COUNTER = "t6"

FRAME_BYTES = 96
SAVED = ("ra", "s2", "s3", "s4")  # At the top of the frame, above eight local slots.
ACCESSES = (("ld", "sd", 8), ("ld", "sd", 8), ("lw", "sw", 4), ("lwu", "sw", 4), ("lh", "sh", 2),
            ("lbu", "sb", 1), ("fld", "fsd", 8), ("flw", "fsw", 4))

# The first writes {t} and the second reads it, unless it is a memory access through {p}.
IDIOMS = (("lui {t}, 0x12", "addi {d}, {t}, 21"), ("lui {t}, 0x7654", "addiw {d}, {t}, -3"),
          ("slli {t}, {x}, 32", "srli {d}, {t}, 32"), ("slli {t}, {x}, 48", "srli {d}, {t}, 48"),
          ("slli {t}, {x}, 32", "srli {d}, {t}, 30"), ("slli {t}, {x}, 2", "add {d}, {t}, {y}"),
          ("slli {t}, {x}, 3", "add {d}, {y}, {t}"), ("slli {t}, {x}, 1", "add {d}, {t}, {t}"),
          ("srli {t}, {x}, 8", "andi {d}, {t}, 255"), ("andi {t}, {x}, 1", "add {d}, {t}, {y}"),
          ("mul {t}, {x}, {y}", "add {d}, {t}, {y}"), ("addw {t}, {x}, {y}", "andi {d}, {t}, 1"))

# Nothing is put between these, since a register holds an odd pointer. None leaves an auipc's
# result behind, which would change with the code's size.
SEQUENCES = ("andi {t}, {x}, 24; add {t}, {p}, {t}; sd {y}, 0({t})",
             "andi {t}, {x}, 24; add {t}, {p}, {t}; addi {q}, {q}, 8; ld {t}, 0({t})",
             "addi {p}, tp, 8; ld {t}, 8({p}); xor {x}, {x}, {y}; ld {p}, 0({p})",
             "mv {p}, tp; ld {t}, 16({p}); ld {p}, 0({p}); ld {d}, 8({p})",
             "lui {t}, %hi(word); addi {p}, {p}, 8; ld {d}, %lo(word)({t})",
             "lui {t}, %hi(word); addi {q}, {q}, -8; addi {t}, {t}, %lo(word); sd {x}, 0({t})",
             ".L{n}: auipc {t}, %pcrel_hi(word); addi {p}, {p}, 4; ld {t}, %pcrel_lo(.L{n})({t})",
             "lla {t}, word; sw {x}, 4({t})", "ld {d}, word", "sd {p}, word, {t}; li {t}, 1",
             "li {d}, 0x123456789")
FRAME_SEQUENCES = ("addi {t}, sp, 16; sd {p}, 8({t})", "or {t}, sp, zero; sd {p}, 16({t})",
                   "xor {t}, sp, zero; ld {d}, 8({t})")
ARITHMETIC = ("add {d}, {d}, {x}", "sub {d}, {x}, {p}", "xor {d}, {d}, {x}", "mv {d}, {x}",
              "addi {d}, {d}, 5", "li {d}, 17", "mul {d}, {x}, {y}", "divu {d}, {x}, {y}",
              "sext.w {d}, {x}", "neg {d}, {x}", "snez {d}, {x}", "not {d}, {x}",
              "fadd.d {f}, {f}, {g}", "fmadd.d {f}, {g}, {f}, {g}", "fdiv.d {f}, {g}, {f}, rup",
              "fcvt.d.l {f}, {x}", "fcvt.l.d {d}, {g}, rtz", "fmv.d {f}, {g}",
              "flt.d {d}, {f}, {g}", "prefetch.r 32({p})", "prefetch.w -64({x})")
POINTER_STEPS = ("addi {p}, {p}, {k}", "addi {p}, {p}, {k}", "addi {p}, {q}, {k}", "mv {p}, {q}")
BARRIERS = ("fence", "frflags {d}", "fsflags zero", "fsrmi 1", "fsrmi 3", "nop",
            "andi {t}, {p}, -8; amoadd.d {d}, {x}, ({t})",
            "bltu {x}, {y}, .L{n}; sd {x}, 8({p}); addi {d}, {d}, 1; .L{n}:")


@dataclass(frozen=True)
class Block:
    seed: int
    body: list[str]
    dead: list[str]  # Of NUMBERS, those that nothing reads after the body.


class Generator:
    """A motif is a list of steps that keep their order, between which others' steps may come."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.seed = seed
        self.label_count = 0
        self.has_frame = self.random.random() < 0.5

    def fill(self, *templates: str) -> list[str]:
        choice = self.random.choice
        self.label_count += 1
        names = {key: choice(DATA) for key in "txy"}
        names |= {key: choice(POINTERS) for key in "pq"}
        names |= {key: choice(list(FLOATS)) for key in "fg"}
        names["d"] = choice((names["t"], choice(DATA)))
        return [template.format(**names, n=f"{self.seed}_{self.label_count}",
                                k=choice((-16, -8, -4, 4, 8, 8, 16, 24)))
                for template in templates]

    def accesses(self) -> list[str]:
        load, store, size = self.random.choice(ACCESSES)
        mnemonic = self.random.choice((load, load, store))
        registers = list(FLOATS) if load.startswith("f") else DATA
        slots = [0, 1, self.random.choice((2, 3))][:self.random.choice((1, 2, 2, 2, 3))]
        self.random.shuffle(slots)

        if self.has_frame and self.random.random() < 0.3:
            base, first = "sp", self.random.randrange(4) * 8
        else:
            base = self.random.choice(POINTERS)
            first = self.random.choice((0, 0, 0, 8, 16, -8, 4, 224, 2016, -2048))
        return [f"{mnemonic} {self.random.choice(registers)}, {first + slot * size}({base})"
                for slot in slots]

    def motif(self) -> list[str]:
        def one_of(templates: tuple[str, ...]) -> Callable[[], list[str]]:
            return lambda: self.fill(self.random.choice(templates))

        weights = {self.accesses: 40, lambda: self.fill(*self.random.choice(IDIOMS)): 22,
                   one_of(POINTER_STEPS): 12, one_of(ARITHMETIC): 14, one_of(SEQUENCES): 7,
                   one_of(FRAME_SEQUENCES): 3 * self.has_frame, one_of(BARRIERS): 2}
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def riffle(self, motifs: list[list[str]]) -> list[str]:
        turns = [motif for motif in motifs for _ in motif]
        self.random.shuffle(turns)
        return [motif.pop(0) for motif in turns]

    def mixture(self) -> list[str]:
        return self.riffle([self.motif() for _ in range(self.random.randint(2, 4))])

    def in_frame(self, steps: list[str]) -> list[str]:
        slots = [(name, FRAME_BYTES - 8 * place) for place, name in enumerate(SAVED, 1)]
        saves = [[f"sd {name}, {offset}(sp); .cfi_offset {name}, {offset - FRAME_BYTES}",
                  *self.fill(f"add {name}, {{x}}, {{y}}")] for name, offset in slots]
        restores = [[*self.fill(f"xor {{d}}, {{d}}, {name}"),
                     f"ld {name}, {offset}(sp); .cfi_restore {name}"] for name, offset in slots]
        return [f"addi sp, sp, -{FRAME_BYTES}; .cfi_def_cfa_offset {FRAME_BYTES}",
                *self.riffle([*saves, self.mixture()]), *steps,
                *self.riffle([*restores, self.mixture()]),
                f"addi sp, sp, {FRAME_BYTES}; .cfi_def_cfa_offset 0"]

    def block(self) -> Block:
        mixtures = self.random.choice((2, 3, 4, 4, 6, 6, 10, 60))
        steps = [step for _ in range(mixtures) for step in self.mixture()]
        if self.has_frame:
            steps = self.in_frame(steps)
        if self.random.random() < 0.2:
            steps = [f".Lloop{self.seed}:", *steps, f"addi {LOOP_COUNTER}, {LOOP_COUNTER}, -1",
                     f"bnez {LOOP_COUNTER}, .Lloop{self.seed}"]

        lines = "; ".join(steps).replace(": ", ":; ").split("; ")
        dead = [name for name in NUMBERS if self.random.random() < 0.5]
        return Block(self.seed, lines, dead)


def generate(seed: int) -> Block:
    return Generator(seed).block()
