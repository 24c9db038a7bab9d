"""caif sched, from text to text.

Each small case has two loads of a0 that can meet in only one way, because the load between them
feeds or follows from one of them. So its expectation does not depend on the scheduler's taste.
"""
import collections
import re

from harness.commands import CAIF, CLANG, LLVM, QEMU, CommandTest

GCC = "riscv64-linux-gnu-gcc"

FIRST, BETWEEN, SECOND = "ld a1, 0(a0)", "ld a2, 0(a1)", "ld a3, 8(a0)"
PLAIN = f"f:\n\t{FIRST}\n\t{BETWEEN}\n\t{SECOND}\n\tret\n"
PAIRED = f"f:\n\t{FIRST}\n\t{SECOND}\n\t{BETWEEN}\n\tret\n"

# It has saves, spills, a switch, TLS, alloca, longjmp and a frame that escapes.
PROGRAM = r"""
#include <setjmp.h>
#include <stdio.h>
#define KEEP __attribute__((noinline))
struct node { long a, b, c, d; struct node *next; };
static __thread long calls[2];
long total[4];
static jmp_buf out;
static inline long mix(const struct node *n, long x) { return n->a * x + n->next->b - n->d; }
KEEP static void leave(long *x) { calls[0]++; calls[1] += x[1]; if (*x % 7 == 3) longjmp(out, 1); }
KEEP static long pick(struct node *n, long k)
{
    long *room = __builtin_alloca(16 + 8 * (k & 3));
    room[0] = k; total[0] += n->c; room[1] = n->next->a; total[1] ^= n->d;
    switch (k % 6) {
    case 0: return mix(n, k);
    case 1: leave(room); return n->b + room[1];
    case 2: n->a += n->next->c; n->b ^= k; return 2;
    case 3: leave(&n->a); break;
    case 4: return mix(n->next, n->b) + n->c;
    }
    return n->next->d + n->a;
}
KEEP static long walk(struct node *n, long k)
{
    if (k < 0) return 0;
    long a = n->a, e = n->next->a, b = n->b, f = n->next->b, c = n->c, g = n->next->c, d = n->d;
    for (long i = 0; i < 5; i++) {
        long p = pick(n, k + i);
        a += p ^ g; b ^= a + e; c += b & f; d -= c; n->next->a = d; total[2] += a; n->next->b = c;
        n = n->next;
    }
    return a + b + c + d + e + f + g;
}
int main(void)
{
    static struct node n[2] = {{1, 2, 3, 4, n + 1}, {5, 6, 7, 8, n}};
    for (volatile long k = 0; k < 40; k++)
        if (!setjmp(out)) total[3] += walk(n, k);
    printf("%ld %ld %ld %ld %ld %ld\n", total[0], total[1], total[2], total[3], calls[0], calls[1]);
}
"""


def operations(text):
    """The instructions, without comments or the numbers of labels."""
    return [re.sub(r"\s*#.*|(?<=\.L)\w+", "", line) for line in text.splitlines()
            if re.match(r"\t[a-z]", line)]


def located(text):
    """Counts the mnemonics under each file, line and column."""
    counts, location = collections.Counter(), None
    for words in map(str.split, text.splitlines()):
        if words[:1] == [".loc"]:
            location = tuple(words[1:4])
        elif words and re.fullmatch(r"[a-z][\w.]*", words[0]):
            counts[location, words[0]] += 1
    return counts


def unwinding_at_transfers(text):
    """The rules that the .cfi directives have set up at each branch, jump and call."""
    found, rules, remembered = [], {}, []
    for name, *operands in filter(None, map(str.split, text.replace(",", " ").splitlines())):
        if name == ".cfi_startproc":
            rules = {"base": "sp", "offset": "0"}
        elif name in (".cfi_def_cfa", ".cfi_def_cfa_offset"):
            rules.update(zip(("offset", "base"), reversed(operands)))
        elif name == ".cfi_offset":
            rules[operands[0]] = operands[1]
        elif name == ".cfi_restore":
            rules.pop(operands[0], None)
        elif name == ".cfi_remember_state":
            remembered.append(dict(rules))
        elif name == ".cfi_restore_state":
            rules = remembered.pop()
        elif re.fullmatch(r"b\w+|j\w*|call|tail|ret", name):
            found.append(dict(rules))
    return found


class SchedTest(CommandTest):
    def schedule(self, text, *flags):
        self.output(CAIF, "sched", "--no-volatile", *flags, self.write("in.s", text), "-o", "out.s")
        return self.read_bytes("out.s").decode()

    def check(self, before, after, *flags):
        """Takes lines that are joined by `|`."""
        def lines(text):
            return text.format(FIRST, BETWEEN, SECOND).replace("|", "\n") + "\n"
        self.assertEqual(self.schedule(lines(before), *flags), lines(after))

    def test_a_prefetch_is_no_barrier_and_follows_its_base(self):
        self.check("f:|{0}|prefetch.r -64(a1)|{2}|ret", "f:|{0}|{2}|prefetch.r -64(a1)|ret")
        self.check("f:|ld a1, 0(a0)|prefetch.w 32(a1)|ld a1, 8(a0)|li a2, 0|ret",
                   "f:|ld a2, 0(a0)|ld a1, 8(a0)|prefetch.w 32(a2)|li a2, 0|ret")


class Writing(SchedTest):
    def test_memory_keeps_its_order_without_the_promise(self):
        self.assertEqual(self.output(CAIF, "sched", "-", input=PLAIN), PLAIN)
        self.assertEqual(self.schedule(PLAIN), PAIRED)

    def test_the_style_of_a_file_survives(self):
        for name, restyle in {"CRLF": lambda text: text.replace("\n", "\r\n"),
                              "BOM": lambda text: "\ufeff" + text[len("f:\n"):],
                              "upper case": lambda text: text.replace("ld", "LD"),
                              "blank lines": lambda text: text.replace("\n", " \n\n"),
                              "semicolons": lambda text: text.replace("\n\t", "; "),
                              "no last newline": lambda text: text[:-len("\n\tret\n")]}.items():
            with self.subTest(name):
                self.assertEqual(self.schedule(restyle(PLAIN)), restyle(PAIRED))

    def test_a_line_takes_its_comment_and_indentation_along(self):
        self.check("{0}|  {1} # b; c|# stays|\t{2} /* d */",
                   "{0}|\t{2} /* d */|# stays|  {1} # b; c")

    def test_a_comment_never_swallows_what_follows_its_new_place(self):
        self.check("f: {0}; {1}; neg a2, a2|{2} # last|ret",
                   "f: {0}; {2} # last|; {1}|\tneg a2, a2|ret")

    def test_an_unclosed_comment_stays_at_the_end(self):
        self.check("{0}|{1}|{2} /* open", "{0}|{2}|{1}| /* open")

    def test_a_later_macro_does_not_shadow_what_is_rewritten(self):
        self.check("{0}|addi a0, a0, 8|ld a3, 0(a0)|.macro ld|.endm",
                   "{0}|{2}|addi a0, a0, 8|.macro ld|.endm")

    def test_a_rewritten_operand_keeps_its_spelling(self):
        self.check("ld  x11,0x0(x10)|add x10,x10,64|ld  x12,-0x38(x10) # b|sd x12,0(x11)",
                   "ld  x11,0x0(x10)|ld  x12,0x8(x10) # b|add x10,x10,64|sd x12,0(x11)")

    def test_renaming_can_be_switched_off(self):
        text = "lui x15, %hi(x)|addi x10, x15, %lo(x)|ret"
        rules = self.write("r.rules", "version 1\nrule r: lui + addi, chain\n")
        self.check(text, "lui x10, %hi(x)|addi x10, x10, %lo(x)|ret", "--rules", rules)
        self.check(text, text, "--rules", rules, "--no-rename")
        self.check(text, text, "--rules", rules, "--reserve", "a5")

    def test_nothing_is_renamed_beside_a_stack_protector(self):
        for failure, register in ("abort", "a0"), ("__stack_chk_fail", "a5"):
            rest = f"|li a5, 0|bnez a1, .Lbad|ret|.Lbad: call {failure}@plt"
            self.check(f"f: lui a5, 1|addi a0, a5, 2{rest}",
                       f"f: lui {register}, 1|addi a0, {register}, 2{rest}",
                       "--rules", "sifive-p670")

    def test_a_temporary_dies_at_a_return_only_by_promise(self):
        text = "lui t0, 1|addi a0, t0, 2|ret"
        self.check(text, text, "--rules", "sifive-p670")
        self.check(text, "lui a0, 1|addi a0, a0, 2|ret", "--rules", "sifive-p670",
                   "--standard-calls")

    def test_a_compiler_passes_no_upper_half_of_an_address(self):
        for transfer in ("call g|ret", "tail g"):
            text = f"lui a5, %hi(x)|addi a0, a5, %lo(x)|{transfer}"
            signature = '|.ident "GCC: 12"'
            self.check(text, text, "--rules", "sifive-p670")
            self.check(text + signature, text.replace("a5", "a0") + signature,
                       "--rules", "sifive-p670")

    def test_a_saved_register_dies_before_a_call_as_the_solver_found(self):
        """Cut down from blocks of Lua and x264 in which only `caif exact` made the pair."""
        function = ('f:|addi sp, sp, -16|sd ra, 8(sp)|sd s1, 0(sp)|call g|mv s1, a1|call g|%s|'
                    'call g|ld s1, 0(sp)|ld ra, 8(sp)|addi sp, sp, 16|ret|'
                    '.ident "clang version 22"')
        for rules, before, after in (
            ("spacemit-x100", "slli s1, s1, 48|srli a1, s1, 63", "slli a1, s1, 48|srli a1, a1, 63"),
            ("xiangshan-nanhu", "slli s1, s1, 2|addi a1, a0, 16|add a1, a1, s1",
             "addi t0, a0, 16|slli a1, s1, 2|add a1, t0, a1"),
        ):
            self.check(function % before, function % before, "--rules", rules)
            self.check(function % before, function % after, "--rules", rules, "--standard-calls")

    def test_a_private_slot_passes_a_store_with_a_variable_index(self):
        start, end = "f: addi sp, sp, -16|add a0, a0, a1|", "|addi sp, sp, 16|ret"
        text = f"{start}ld a2, 0(sp)|sd a2, 0(a0)|ld a3, 8(sp){end}"
        self.check(text, f"{start}ld a2, 0(sp)|ld a3, 8(sp)|sd a2, 0(a0){end}")
        text = text.replace("a0, a0, a1", "a0, sp, a1")
        self.check(text, text)

    def test_a_comment_may_hold_a_nul(self):
        self.check("{0}|{1} # \0|{2}|.byte 0 # \0", "{0}|{2}|{1} # \0|.byte 0 # \0")

    def test_a_label_travels_with_its_auipc(self):
        # The auipc overwrites what the load between reads, so it must follow that.
        for auipc in (".Lhi:|\tauipc a1, %pcrel_hi(x)", "\t.Lhi: auipc a1, %pcrel_hi(x)"):
            use = "|addi a1, a1, %pcrel_lo(.Lhi)"
            self.check("{0}|{1}|" + auipc + "|{2}" + use, "{0}|{2}|{1}|" + auipc + use,
                       "--no-rename")

    def test_a_packed_pair_travels_with_its_markers(self):
        pair = "\t#APP|\tld a4, 0+0(a1) # caif.pair|\tld a5, 8+0(a1)|\t#NO_APP"
        self.check("{0}|" + pair + "|{2}", "{0}|{2}|" + pair)

    def test_a_hold_is_no_barrier_unless_it_holds_an_instruction(self):
        hold = "\t#APP|\t# caif.hold|\t#NO_APP"
        self.check("{0}|" + hold + "|{1}|{2}", "{0}|" + hold + "|{2}|{1}")
        crowded = "{0}|\t#APP|\t# caif.hold|\tnop|\t#NO_APP|{1}|{2}"
        self.check(crowded, crowded)

    def test_each_instruction_stays_under_its_own_location(self):
        self.check('.loc 1 1 0|{0}|.La:|.loc 1 2 5 is_stmt 0 discriminator 3 view .LVU1|{1}|.Lb:|'
                   '.file 2 "b.h"|.loc 2 3 0 prologue_end|{2}|call g',
                   '.loc 1 1 0|.file 2 "b.h"|{0}|.La:|'
                   '.loc 1 2 5 is_stmt 0 discriminator 3 view .LVU1|'
                   '.loc 2 3 0|{2}|.Lb:|.loc 2 3 0 prologue_end|.loc 1 2 5 discriminator 3|{1}|'
                   '.loc 2 3 0|call g')

    def test_an_unwinding_directive_follows_its_instruction(self):
        self.check("ld s0, 0(sp)|.cfi_remember_state|.cfi_restore s0|add a0, a0, s0|ld s1, 8(sp)|"
                   ".cfi_restore 9|addi sp, sp, 16|.cfi_def_cfa_offset 0|ret",
                   ".cfi_remember_state|ld s0, 0(sp)|.cfi_restore s0|ld s1, 8(sp)|.cfi_restore 9|"
                   "add a0, a0, s0|addi sp, sp, 16|.cfi_def_cfa_offset 0|ret")
        self.check("sd s0, 0(sp)|.cfi_offset s0, -16|mv s0, a0|sd s1, 8(sp)|.cfi_offset s1, -8|"
                   ".cfi_remember_state|beqz s0, x",
                   "sd s0, 0(sp)|.cfi_offset s0, -16|sd s1, 8(sp)|.cfi_offset s1, -8|mv s0, a0|"
                   "beqz s0, x|.cfi_remember_state")

    def test_bodies_and_inline_assembly_are_untouched(self):
        for opening, closing in ((".macro m", ".endm"), (".rept 2", ".endr"), (".if 1", ".endif"),
                                 ("#APP", "#NO_APP"), ("/*", "*/"),
                                 ("# Start of file scope inline assembly", "")):
            text = f"{opening}\n{PLAIN}{closing}\n"
            self.assertEqual(self.schedule(text), text)

    def test_stats_count_each_rule(self):
        result = self.succeed(CAIF, "sched", "--no-volatile", "--stats", "-", input=PLAIN)
        self.assertRegex(result.stderr, r"load-pair +0 +1\nstore-pair +0 +0\ntotal +0 +1\n")


class Refusing(SchedTest):
    def test_other_architectures_and_languages_are_refused(self):
        source = self.write("k.c", "long add(long a, long b) { return a + b; }\n")
        targets = ("x86_64", "x86_64 -masm=intel", "aarch64", "armv7-linux-gnueabihf", "mips64",
                   "powerpc64", "loongarch64", "riscv64 -emit-llvm")
        texts = [self.output(LLVM / "clang", "-target", *target.split(), "-O2", "-S", source, "-o-")
                 for target in targets]
        for text in (*texts, PROGRAM, "Dear reader,\n"):
            with self.subTest(text[:200]):
                self.refuse(r"in\.s:\d+: not RISC-V assembly: '", CAIF, "sched",
                            self.write("in.s", text).name, "-o", "out.s")
                self.assertNotIn("out.s", self.files())

    def test_what_is_not_text_is_refused(self):
        for content in (b"\x7fELF\x02\x01\x01\0", PLAIN.encode("utf-16"), bytes(range(1, 256)),
                        b"\0", b'.ascii "#" \0\n'):
            self.refuse("not assembly text", CAIF, "sched", self.write("in.s", content))

    def test_little_evidence_is_no_reason_to_refuse(self):
        for text in ("", "\n", "# caf\xe9\n", ".data\n.word 1\n", "j .\n", "wfi\nmret\n",
                     "vadd.vv v1, v2, v3\n", "th.ldd a0, a1, (a2), 0, 4\n", "add x1, x2, x3\n"):
            self.assertEqual(self.schedule(text), text)

    def test_a_file_that_cannot_be_known_is_left_alone_with_a_warning(self):
        for line, cause in (('.include "m.s"', "included file"), (".altmacro", "syntax"),
                            ('.attribute arch, "rv32i2p1"', "RV32"), ("#endif", "preprocessor"),
                            ("# a\rnop", "carriage return"),
                            (".LEHB0: ld a0, 0(a0); .section .gcc_except_table; .word .LEHB0",
                             "may throw")):
            text = f"{PLAIN}{line}\n"
            result = self.succeed(CAIF, "sched", "--no-volatile", "-", input=text)
            self.assertEqual(result.stdout, text.replace("\r", "\n"))  # As Python reads it.
            self.assertRegex(result.stderr, f"warning: <stdin>:6: file left as it was: .*{cause}")

    def test_bad_arguments_are_named(self):
        self.refuse("one input file", CAIF, "sched")
        self.refuse("unknown option '--fast'", CAIF, "sched", "--fast", "-")
        self.refuse("'r9' is not a RISC-V register", CAIF, "sched", "--reserve", "r9", "-")
        self.refuse("cannot read 'none.s'", CAIF, "sched", "none.s")


class Compilers(SchedTest):
    def run_assembly(self, compiler, text):
        linker = ("-fuse-ld=lld",) if compiler == CLANG else ()
        self.succeed(*compiler, *linker, "-static", self.write("program.s", text), "-o", "program")
        return self.output(QEMU, "program")

    def test_debugging_information_costs_nothing_and_stays_true(self):
        source = self.write("program.c", PROGRAM)
        rules = "--rules", self.write("r.rules",
                                      "version 1\ninclude cons-sbr64\ninclude veyron-v1\n")
        for compiler, flags in (((GCC,), ("-fPIC", "-mexplicit-relocs")),
                                (CLANG, ("-fPIC", "-fno-omit-frame-pointer"))):
            with self.subTest((compiler, flags)):
                plain, debug = (self.output(*compiler, "-O2", "-fwrapv", *flags, level, "-S",
                                            source, "-o-") for level in ("-g0", "-g"))
                scheduled = self.schedule(debug, *rules)
                self.assertNotEqual(operations(scheduled), operations(debug))
                self.assertEqual(operations(scheduled), operations(self.schedule(plain, *rules)))
                self.assertEqual(located(scheduled), located(debug))
                self.assertEqual(unwinding_at_transfers(scheduled), unwinding_at_transfers(debug))
                self.assertEqual(self.run_assembly(compiler, debug),
                                 self.run_assembly(compiler, scheduled))
