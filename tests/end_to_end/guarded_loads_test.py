"""Runs loads that must stay under their tests, and the same loads made to move by a lie."""
import itertools
import pathlib
import re
import signal

from harness.commands import CC, QEMU, CommandTest

SOURCES = pathlib.Path(__file__).parent / "guarded"

# What each case prints. The first kind faults if its load runs early; the second reads a zero.
FAULTING = {"null": 7, "past_end": 7, "before_start": 3, "from_hole": 7, "freed": 7,
            "freed_parameter": 7}
LOCKED = {"under_mutex": 7, "under_trylock": 7, "under_spinlock": 7}
OUTPUT = "".join(f"{name} {value}\n" for name, value in {**FAULTING, **LOCKED}.items())

FORCED = ("-fcaif-set=speculate=always", "-fcaif-set=speculate_distance=16")
ZICBOP = ("-march=rv64gc_zicbop",)
RUN = ("prlimit", "--core=0", QEMU, "program")


class GuardedLoads(CommandTest):
    def build_main(self, *flags):
        self.succeed(CC, "-fcaif=off", "-O1", *flags, "-c", SOURCES / "main.c", "-o", "main.o")

    def build_loads(self, *flags):
        """Links the program, and returns the names of its remarks, each with its case."""
        self.succeed(CC, "-O3", *flags, "-fcaif-remarks=remarks", SOURCES / "loads.c", "main.o",
                     "-o", "program")
        return set(re.findall(r"^Name: +(\w+)\n(?:DebugLoc.*\n)?Function: +'?load_(\w+)",
                              self.read("remarks"), re.MULTILINE))

    def test_no_guarded_load_faults_or_reads_an_old_value(self):
        self.build_main()
        for motion, target in itertools.product(((), FORCED), ((), ZICBOP)):
            with self.subTest(motion=motion, target=target):
                remarks = self.build_loads(*motion, *target)
                self.assertEqual(self.output(*RUN), OUTPUT)
                self.assertFalse({("Speculated", case) for case in FAULTING} & remarks)
                if motion:
                    outcome = "Prefetched" if target else "NotSpeculated"
                    self.assertLessEqual({(outcome, case) for case in FAULTING}, remarks)

    def test_each_case_goes_wrong_when_its_load_does_move(self):
        self.build_main("-DLIE")
        self.build_loads("-DLIE", "-fcaif-set=speculate=off")
        self.assertEqual(self.output(*RUN), OUTPUT)

        self.build_loads("-DLIE", *FORCED)
        for case in FAULTING:
            self.assertEqual(self.attempt(*RUN, case).returncode, -signal.SIGSEGV, case)
        for case in LOCKED:
            self.assertEqual(self.output(*RUN, case), f"{case} 0\n")
