"""The builds and runs of one random program, with and without CAIF."""
import hashlib
import json
import random
import re
import signal
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tools import find_command, run_quietly, run_tool

GCC = ("riscv64-linux-gnu-gcc", "-static")

# Each program takes the next of these. Their lengths share no factor with the number of
# optimisation levels, so that every combination comes up.
CORES_WITH_RULES = ("veyron-v1", "spacemit-x60", "xiangshan-nanhu", "spacemit-x100", "arcv-rhx100")
FORCED_FACTORS = ((0, 0), (2, 2), (3, 2), (0, 3), (4, 0), (8, 4), (2, 5))
SPECULATION_DISTANCES = (1, 2, 16, 1, 4)

#: For each function. It is small, since many programs find more than a long search does.
EXACT_BUDGET = 1_000_000

#: For the enumeration of a program's custom instructions, and small for the same reason.
DISCOVERY_BUDGET = 10_000_000

#: A component table under which it pays to put even a division into an instruction.
QUICK_COMPONENTS = "caif-components 1\n" + "".join(
    f"{kind} 1 0.1 1\n" for kind in ("add", "multiply", "divide", "float_compare", "float_convert",
                                     "float_add", "float_multiply", "float_fma", "float_divide"))

#: The behaviour of a program that does not end, and how that of one that ends well starts.
HANGS, SUCCEEDS = "hangs", "exit code 0 "


def _solver_changes(results: Path) -> Counter[str]:
    """Counts the functions in which the solver beat both its input and the scheduler."""
    return Counter("Improved" for each in json.loads(results.read_text())["functions"]
                   if each["status"] != "skipped"
                   and each["cost_after"] < min(each["cost_before"], each["cost_heuristic"]))


@dataclass(frozen=True)
class Trial:
    """Each `with_` method leaves `program`. Those that involve CAIF count what it changed."""

    build: Path
    seed: int
    source: Path
    flags: tuple[str, ...]
    #: Built by stock clang, and linked into every build.
    objects: tuple[Path, ...] = ()

    @property
    def program(self) -> Path:
        return self.source.with_suffix("")

    @property
    def assembly(self) -> Path:
        """What stock GCC wrote."""
        return self.source.with_suffix(".s")

    def behaviour(self, cpu_seconds: int) -> str:
        """Runs `program`. The limit is on CPU time, so that load cannot make a run fail."""
        command = ["prlimit", f"--cpu={cpu_seconds}", "--core=0", "qemu-riscv64", str(self.program)]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True,
                                cwd=self.program.parent)
        if result.returncode == -signal.SIGKILL:
            return HANGS

        ending = result.stdout.decode(errors="replace").strip().rpartition("\n")[2]
        digest = hashlib.sha256(result.stdout).hexdigest()[:16]
        return f"exit code {result.returncode} after '{ending}' (output {digest})"

    def _compile(self, *command: str | Path, output: Path) -> None:
        run_quietly(f"compile program {self.seed}", *command, *self.flags, "-w", self.source, "-o",
                    output)

    def _link_with_gcc(self, assembly: Path) -> None:
        run_quietly(f"link program {self.seed}", *GCC, assembly, *self.objects, "-o", self.program)

    def with_stock_clang(self) -> None:
        self._compile(find_command(self.build, "caif-cc"), "-fcaif=off", *self.objects,
                      output=self.program)

    def with_stock_gcc(self) -> None:
        self._compile(*GCC, "-S", output=self.assembly)
        self._link_with_gcc(self.assembly)

    def with_caif(self, *flags: str) -> Counter[str]:
        remarks, results = map(self.source.with_suffix, (".yaml", ".json"))
        solves = "-fcaif-exact=all" in flags
        self._compile(find_command(self.build, "caif-cc"), *flags, f"-fcaif-remarks={remarks}",
                      *[f"-fcaif-exact-json={results}"] * solves, *self.objects,
                      output=self.program)
        changes = Counter(re.findall(r"^--- !Passed\nPass:.*\nName: +(\w+)", remarks.read_text(),
                                     re.MULTILINE))
        return changes + _solver_changes(results) if solves else changes

    def with_gcc(self, rules: str) -> Counter[str]:
        """Schedules what `with_stock_gcc` left."""
        scheduled = self.source.with_suffix(".new.s")

        # No other thread or device watches these programs, so their volatile means nothing.
        run_quietly(f"schedule program {self.seed}", find_command(self.build, "caif"), "sched",
                    "--rules", rules, "--no-volatile", self.assembly, "-o", scheduled)
        self._link_with_gcc(scheduled)
        lines = zip(self.assembly.read_text().splitlines(), scheduled.read_text().splitlines())
        return +Counter(lines=sum(before != after for before, after in lines))

    def with_solver(self, is_behind_gcc: bool, *flags: str) -> Counter[str]:
        """Runs `caif exact` on a stock compiler's assembly, with its spills marked or not."""
        plain, solved, results = map(self.source.with_suffix, (".plain.s", ".new.s", ".json"))
        caif = find_command(self.build, "caif")
        clang = (str(find_command(self.build, "caif-cc")), "-fcaif=off")
        stock = GCC if is_behind_gcc else clang
        keeps_promise = is_behind_gcc and "--standard-calls" in flags
        self._compile(*stock, *["-fno-ipa-ra"] * keeps_promise, *["-g"] * (self.seed % 7 < 3),
                      "-fverbose-asm" if self.seed % 11 < 8 else "-fno-verbose-asm", "-S",
                      output=plain)

        run_quietly(f"solve program {self.seed}", caif, "exact", "--quiet", "--no-volatile", *flags,
                    f"--budget={EXACT_BUDGET}", "--json", results, plain, "-o", solved)
        run_quietly(f"link program {self.seed}", *stock, "-w", solved, *self.objects, "-o",
                    self.program)
        return _solver_changes(results)

    def with_new_instructions(self, level: str, *flags: str) -> Counter[str]:
        """Runs `caif ise --rewrite` on stock clang's IR, and compiles the result at `level`."""
        plain, rewritten, table = map(self.source.with_suffix, (".bc", ".new.ll", ".components"))
        table.write_text(QUICK_COMPONENTS)
        clang = (str(find_command(self.build, "caif-cc")), "-fcaif=off")
        self._compile(*clang, *["-g"] * (self.seed % 7 < 3), "-c", "-emit-llvm", output=plain)

        # It may warn that the budget ran out. What its checker refuses is an error.
        run_tool(f"rewrite program {self.seed}", find_command(self.build, "caif"), "ise", *flags,
                 *[f"--components={table}"] * (self.seed % 5 < 2), "--rewrite", rewritten, plain)
        run_quietly(f"link program {self.seed}", *clang, level, "-w", "-fverify-intermediate-code",
                    rewritten, *self.objects, "-o", self.program)

        # The definitions come last, and those of SIMD instructions hold calls of their own.
        code = re.split(r"define internal .*@caif\.ise\.", rewritten.read_text())[0]
        return Counter("Grouped" if lanes else "Replaced"
                       for lanes in re.findall(r"@caif\.ise\.\d+(\.x\d+)?", code))


@dataclass(frozen=True)
class Variant:
    """One way to build with CAIF."""

    #: For a seed: the flags of caif-cc or of a subcommand, or behind GCC the one rule set.
    words: Callable[[int], list[str]]
    is_behind_gcc: bool = False
    runs_solver: bool = False
    adds_instructions: bool = False
    #: A kind of change without which a campaign has tested nothing.
    needed_change: str | None = None

    def build(self, trial: Trial) -> Counter[str]:
        words = self.words(trial.seed)
        if self.adds_instructions:
            return trial.with_new_instructions(*words)
        if self.runs_solver:
            return trial.with_solver(self.is_behind_gcc, *words)
        return trial.with_gcc(*words) if self.is_behind_gcc else trial.with_caif(*words)


def _real_core(seed: int) -> str:
    return CORES_WITH_RULES[seed % len(CORES_WITH_RULES)]


def _forcing_flags(seed: int) -> list[str]:
    """Whatever is legal gets done, whether or not it pays."""
    unroll_factor, jam_factor = FORCED_FACTORS[seed % len(FORCED_FACTORS)]
    settings = ["cost_model=off", "pack=always", f"unroll_factor={unroll_factor}",
                f"jam_factor={jam_factor}"]
    return [f"-fcaif-set={setting}" for setting in settings]


def _speculating_flags(seed: int) -> list[str]:
    """Every load that may move does. In three programs of seven, the others are prefetched."""
    distance = SPECULATION_DISTANCES[seed % len(SPECULATION_DISTANCES)]
    return ["-fcaif-set=speculate=always", f"-fcaif-set=speculate_distance={distance}",
            *["-march=rv64gc_zicbop"] * (seed % 7 % 2)]


def _goal(seed: int) -> str:
    return "size" if seed // 2 % 2 else "speed"


def _solver_flags(seed: int) -> list[str]:
    return [f"--goal={_goal(seed)}", *["--standard-calls"] * (seed % 5 < 3),
            *[f"--rules={_real_core(seed // 13)}"] * (seed % 13 < 3)]


def _solving_flags(seed: int) -> list[str]:
    return ["-fcaif-exact=all", f"-fcaif-set=goal={_goal(seed)}",
            f"-fcaif-set=budget={EXACT_BUDGET}"]


def _discovery_flags(seed: int) -> list[str]:
    """First the level to compile at afterwards. Free transfers make SIMD groups abound."""
    choose = random.Random(seed).choice
    return [choose(("-O0", "-O2")), f"--ports={choose(('2,1', '3,1', '2,2', '4,2', '6,3'))}",
            f"--vector-width={choose((2, 3, 4, 8))}",
            f"--level={choose(('full', 'full', 'paper'))}",
            f"--max-instructions={choose((10, 60, 256))}", f"--budget={DISCOVERY_BUDGET}",
            f"--set=free_transfers={choose(('on', 'on', 'on', 'off'))}"]


VARIANTS = {
    "default": Variant(lambda seed: []),
    "forced": Variant(_forcing_flags),
    "speculate": Variant(_speculating_flags, needed_change="Speculated"),
    "paper": Variant(lambda seed: ["-fcaif=paper"]),
    "lto": Variant(lambda seed: ["-flto"]),
    "real-core": Variant(lambda seed: [f"-fcaif-rules={_real_core(seed)}"]),
    "gcc": Variant(lambda seed: ["cons-sbr64"], is_behind_gcc=True),
    "gcc-real-core": Variant(lambda seed: [_real_core(seed)], is_behind_gcc=True),
    "exact": Variant(_solver_flags, runs_solver=True, needed_change="Improved"),
    "gcc-exact": Variant(_solver_flags, is_behind_gcc=True, runs_solver=True,
                         needed_change="Improved"),
    "cc-exact": Variant(_solving_flags, needed_change="Improved"),
    "ise": Variant(_discovery_flags, adds_instructions=True, needed_change="Grouped"),
}
