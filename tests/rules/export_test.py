"""Exported rules pass llvm-tblgen, compile against LLVM, and match what the rules themselves do."""
import itertools
import re

from harness.commands import BUILD, CAIF, LLVM, ROOT, CommandTest

INPUTS = ROOT / "tests" / "rules" / "inputs"
FIXTURE = INPUTS / "version1.rules"
HEADERS = LLVM.parent / "include"

REGISTERS = {"zero": 0, "sp": 2, "a0": 10, "a1": 11, "ft0": 32, "ft2": 34, "fa0": 42, "fa1": 43}
ROUNDING = "rne"

# Debian ships no RISC-V .td files, so this stands in for RISCV.td.
TARGET = """
include "llvm/Target/Target.td"
def RISCVInstrInfo : InstrInfo;
def RISCV : Target { let InstructionSet = RISCVInstrInfo; }
let Namespace = "RISCV" in {
  foreach number = 0...31 in
    def X#number : Register<"x"#number>;
  def GPR : RegisterClass<"RISCV", [i64], 64, (sequence "X%u", 0, 31)>;
  class Declared : Instruction { let OutOperandList = (outs); let InOperandList = (ins); }
}
"""


def llvm_name(mnemonic):
    name = mnemonic.upper().replace(".", "_")
    return name + "_RV64" if name in ("ZEXT_H", "REV8") else name


OPCODES = [llvm_name(mnemonic) for mnemonic in
           re.findall(r'X\(\w+, +"([\w.]+)"', (ROOT / "lib" / "riscv" / "opcodes.h").read_text())]


def machine_instruction(assembly):
    """As judge.cpp reads it. LLVM lists operands as assembly does, but a base before its offset."""
    mnemonic, *words = re.sub(r"(-?\w+)\((\w+)\)", r"\2 \1", assembly).replace(",", "").split()
    operands = []
    for word in words:
        if word in REGISTERS:
            operands.append(f"r {REGISTERS[word]}")
        elif word not in (ROUNDING, "?"):
            value = (int(word, 0) + 2**63) % 2**64 - 2**63
            operands.append("s 0" if "?" in words else f"i {value}")
    return f"{OPCODES.index(llvm_name(mnemonic))} {len(operands)} {' '.join(operands)}"


class Export(CommandTest):
    def generate(self, sources):
        """Writes fusion.inc and names.inc, and returns the names of each source's records."""
        records = {}
        text = TARGET + "".join(f"def {name} : Declared;\n" for name in OPCODES)
        for source in sources:
            exported = self.succeed(CAIF, "rules", "export", source).stdout
            records[source] = re.findall(r"^def (\w+)", exported, re.M)
            text += exported

        if "SecondInstHasSameReg" not in (HEADERS / "llvm/Target/TargetMacroFusion.td").read_text():
            text = text.replace("SecondInstHasSameReg", "SameReg")  # As the manual says.
        self.write("all.td", text)
        self.output(LLVM / "llvm-tblgen", "-gen-macro-fusion-pred", "-I", HEADERS, "all.td",
                    "-o", "fusion.inc")
        registers = ", ".join(f"X{number}" for number in range(32))
        self.write("names.inc", f"namespace llvm::RISCV {{ enum {{ {', '.join(OPCODES)} }};\n"
                                f"enum {{ {registers} }}; }}\n")
        return records

    def compile(self, *arguments):
        self.output(LLVM / "clang++", "-std=c++17", "-Wall", "-I.",
                    "-isystem", HEADERS, *arguments)

    def sources(self):
        shipped = [line.split()[0] for line in self.output(CAIF, "rules", "list").splitlines()]
        return [*shipped, FIXTURE]

    def test_the_predicates_of_every_set_compile_against_llvm(self):
        records = self.generate(self.sources())
        self.assertEqual(len(re.findall(r"^bool is\w+\($", self.read("fusion.inc"), re.M)),
                         sum(map(len, records.values())))
        self.compile("-fsyntax-only", INPUTS / "predicates.cpp")

    def test_the_predicates_take_exactly_the_pairs_that_the_rules_do(self):
        predicates, samples = [], []
        for source, records in self.generate(self.sources()).items():
            lines = self.output(BUILD / "tests" / "sample_pairs", source).splitlines()
            rules = itertools.groupby((line.split(";") for line in lines), lambda row: row[0])
            for record, (_, rows) in zip(records, rules, strict=True):
                own = [row[1:] for row in rows]
                self.assertEqual({sample[0] for sample in own}, {"0", "1"}, record)
                samples += [(len(predicates), *sample) for sample in own]
                predicates.append("is" + record)

        self.compile(f"-DPREDICATES={','.join(predicates)}", f"-DFIRST_PREDICATE={predicates[0]}",
                     INPUTS / "judge.cpp", "-o", "judge")
        verdicts = self.output("./judge", input="".join(
            f"{index} {machine_instruction(first)} {machine_instruction(second)}\n"
            for index, _, first, second in samples)).split()

        wrong = [(predicates[index], first, second, verdict)
                 for (index, matches, first, second), verdict in zip(samples, verdicts, strict=True)
                 if not verdict.startswith("11" if matches == "1" else "0")]
        self.assertEqual(wrong[:5], [])

    def test_what_tablegen_can_say_needs_no_code_and_no_warning(self):
        exported = self.output(CAIF, "rules", "export", "veyron-v1")
        self.assertNotIn("FusionPredicateWithCode", exported)
        self.assertIn("CheckImmOperandRange<2, 0, 31>", exported)
        self.assertEqual(exported.count("OneUse"), 8)

    def test_what_tablegen_cannot_say_is_named_in_the_record_and_on_stderr(self):
        self.write("mine.rules", "version 1\nrule field: slli + srli, chain, second.imm != 0\n"
                                 "first.imm <= second.imm, unit alu, latency 1")
        result = self.succeed(CAIF, "rules", "export", "mine.rules")
        notes = ["field: TableGen cannot express 'first.imm <= second.imm'; it is written as C++",
                 "field: 'unit alu' is left out; it belongs in the scheduling model",
                 "field: 'latency 1' is left out; it belongs in the scheduling model"]
        self.assertEqual(result.stderr, "".join(f"caif: warning: {note}\n" for note in notes))
        self.assertIn("".join(f"// {note}\n" for note in notes), result.stdout)
