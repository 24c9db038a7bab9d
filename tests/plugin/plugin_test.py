"""The plugin in stock clang, opt and lld. docs/plugin.md describes these commands."""
import re

from harness.commands import CAIF, CLANG, LLVM, CommandTest
from rig import KERNEL, LINK, LOAD, OPT, PLUGIN, packed_pairs

TO_IR = ("-S", "-emit-llvm", "-o", "-")
UNROLLED = "loop unrolled by"


class PluginTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", KERNEL)

    def clang(self, *flags, source="kernel.c"):
        return self.succeed(*CLANG, *LOAD, "-O3", *TO_IR, *flags, source)

    def stock_ir(self, *flags):
        return self.output(*CLANG, "-O3", *TO_IR, *flags, "kernel.c")

    def pairs_of_caif_opt(self, *options):
        return packed_pairs(self.output(CAIF, "opt", "-S", *options, "-", input=self.stock_ir()))


class Options(PluginTest):
    def test_each_flag_has_the_effect_of_its_option_in_caif_opt(self):
        self.write("it's; mine.rules", "version 1\nset mine\n"
                                       "rule loads: load + load, same-base, contiguous\n")
        default = self.pairs_of_caif_opt()
        for flag, setting in [("level=paper", "level=paper"), ("set=pack=off", "pack=off"),
                              ("rules=it's; mine.rules", "rules=it's; mine.rules")]:
            with self.subTest(flag):
                expected = self.pairs_of_caif_opt("--set", setting)
                self.assertNotEqual(expected, default)
                self.assertEqual(packed_pairs(self.clang("-mllvm", f"-caif-{flag}").stdout),
                                 expected)

    def test_the_last_flag_wins_and_level_off_changes_nothing(self):
        on, off = ("-mllvm", "-caif-set=level=full"), ("-mllvm", "-caif-level=off")
        self.assertEqual(self.clang(*on, *off).stdout, self.stock_ir())
        self.assertGreater(packed_pairs(self.clang(*off, *on).stdout), 0)

    def test_a_flag_behind_xclang_works_and_spares_the_assembler(self):
        off = ("-Xclang", "-mllvm", "-Xclang", "-caif-level=off")
        self.assertEqual(self.clang(*off).stdout, self.stock_ir())
        for name in ("plain.s", "preprocessed.S"):
            self.succeed(*CLANG, *LOAD, *off, "-c", self.write(name, "nop\n"))

    def test_a_bad_option_is_one_ordinary_error_even_where_the_pass_would_not_run(self):
        for level, flag, cause in [("-O3", "level=fast", "'fast'"), ("-O0", "level=", "level"),
                                   ("-O3", "rules=absent", "absent"),
                                   ("-O3", "set=colour=red", "colour"),
                                   ("-O3", "set=pack", "NAME=VALUE")]:
            with self.subTest(flag):
                result = self.attempt(*CLANG, *LOAD, level, "-mllvm", f"-caif-{flag}", "-c",
                                      "kernel.c")
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr,
                                 rf"\Aerror: caif: .*{cause}.*\n1 error generated.\n\Z")
                self.assertEqual(self.files(), ["kernel.c"])


class Placement(PluginTest):
    def test_it_changes_nothing_where_it_does_not_apply_and_says_why(self):
        for flag, reason in [("-O0", "optimisation is off"), ("-flto", "in the linker"),
                             ("-flto=thin", "in the linker")]:
            with self.subTest(flag):
                self.assertEqual(self.clang(flag).stdout, self.stock_ir(flag))
                self.assertIn(reason, self.clang(flag, "-Rpass-missed=caif").stderr)

    def test_it_leaves_another_target_alone(self):
        command = (LLVM / "clang", "--target=aarch64-linux-gnu", "-O3", *TO_IR, "kernel.c")
        self.assertEqual(self.output(*command, *LOAD), self.output(*command))
        self.assertIn("not RISC-V", self.succeed(*command, *LOAD, "-Rpass-missed=caif").stderr)

    def test_a_function_is_optimised_once_though_new_ones_join_it(self):
        self.write("done.ll", self.clang().stdout)
        self.write("new.ll", self.stock_ir("-Dadd=add2", "-Dblocked=blocked2"))
        both = self.output(LLVM / "llvm-link", "-S", "done.ll", "new.ll")
        result = self.succeed(*OPT, "-S", "-passes=caif", "-pass-remarks-missed=caif", input=both)
        self.assertEqual(result.stderr.count("already optimised"), 2)
        self.assertEqual(packed_pairs(result.stdout), 2 * self.pairs_of_caif_opt())

    def test_it_runs_once_in_the_linker_with_the_linkers_options(self):
        for mode in ("-flto", "-flto=thin"):
            with self.subTest(mode):
                self.succeed(*CLANG, *LOAD, "-O3", mode, "-c", "kernel.c")
                command = (*LINK, "-O3", mode, "-nostdlib", "-Wl,-e,add", "-Rpass=caif", "kernel.o",
                           f"-Wl,--load-pass-plugin={PLUGIN}")
                result = self.succeed(*command)
                self.assertEqual((result.stdout + result.stderr).count(UNROLLED), 1)
                result = self.succeed(*command,
                                      f"-Wl,-mllvm,-load={PLUGIN},-mllvm,-caif-level=paper")
                self.assertIn(f"{UNROLLED} 2\n", result.stdout + result.stderr)


class Opt(PluginTest):
    def opt(self, passes, *flags):
        return self.succeed(*OPT, "-S", f"-passes={passes}", *flags, input=self.stock_ir())

    def test_parameters_override_flags(self):
        result = self.opt("caif<level=paper;rules=cons-sbr>", "-caif-level=off")
        self.assertGreater(packed_pairs(result.stdout), 0)
        self.assertEqual(packed_pairs(result.stdout),
                         self.pairs_of_caif_opt("--level=paper", "--rules=cons-sbr"))

    def test_a_standard_pipeline_includes_the_pass_unless_it_is_named(self):
        self.assertEqual(self.opt("default<O3>", "-pass-remarks=caif").stderr.count(UNROLLED), 1)
        remarks = self.opt("default<O3>,caif<level=paper>", "-pass-remarks=caif").stderr
        self.assertEqual(re.findall(rf"{UNROLLED} (\d+)", remarks), ["2"])

    def test_analyses_are_computed_again_only_after_a_run(self):
        passes = "function(require<domtree>),{},function(require<domtree>)"
        for name, count in [("caif", 2), ("caif<level=off>", 1)]:
            log = self.opt(passes.format(name), "-debug-pass-manager").stderr
            self.assertEqual(log.count("Running analysis: DominatorTreeAnalysis on add"), count)

    def test_a_bad_parameter_is_an_error(self):
        result = self.attempt(*OPT, "-S", "-passes=caif<paper>", input=self.stock_ir())
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stderr, "error: caif: expected NAME=VALUE, not 'paper'\n")


class Remarks(PluginTest):
    def test_each_kind_has_its_flag_and_its_source_line(self):
        passed = self.clang("-Rpass=caif").stderr
        self.assertRegex(passed, r"kernel.c:3:\d+: remark: load packed with the load")
        self.assertNotIn("not paired", passed)
        missed = self.clang("-Rpass-missed=caif").stderr
        self.assertRegex(missed, r"kernel.c:8:18: remark: load not paired.*\[tail-conflict")
        self.assertNotIn(UNROLLED, missed)
        self.assertIn("[-Rpass-analysis=caif]", self.clang(
            "-Rpass-analysis=caif", "-mllvm", "-caif-set=explain_branches=on").stderr)
        self.assertEqual(self.clang().stderr, "")

    def test_the_record_holds_what_caif_opt_writes(self):
        def words(name):
            return self.read(name).replace("'", "").split()

        self.clang("-g", "-fsave-optimization-record", "-foptimization-record-passes=caif",
                   "-foptimization-record-file=clang.yaml")
        self.output(CAIF, "opt", "-S", "--remarks", "opt.yaml", "-", input=self.stock_ir("-g"))
        self.assertIn("Blocker:", words("opt.yaml"))
        self.assertEqual(words("clang.yaml"), words("opt.yaml"))

    def test_odd_names_keep_their_remarks_and_places(self):
        self.write("it's é.h", 'void add(long, const long *, long *) __asm__("a\\377\\t\\"");\n'
                   + KERNEL)
        self.write("main.c", '#include "it\'s é.h"\n')
        self.assertRegex(self.clang("-Rpass=caif", source="main.c").stderr,
                         rf"it's é.h:4:5: remark: {UNROLLED}")
