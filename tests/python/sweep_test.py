"""What a sweep builds, reports and caches."""
import contextlib
import dataclasses
import io
import pathlib
import shutil
from unittest import mock

import fusesim
import pandas
from fusesim.sweeping.cache import Cache
from fusesim.sweeping.inputs import named_files
from harness.commands import CC, CXX, LLVM
from harness.simulator import COUNTED, LOOP_RULES
from programs import CLANG, GCC, SweepTest

WRITE_FILE = 'call(64, call(56, -100, "out", 0101), "%s", 1)'


class RowTest(SweepTest):
    def test_rows_come_in_order_and_agree_with_a_prebuilt_program(self):
        source = self.write("counted.s", COUNTED)
        cores, modes = ("gracemont", "golden-cove"), ("none", "cons-sbr")
        rows = self.sweep([fusesim.Program("counted", (source,), link_flags=("-nostdlib",))],
                          (GCC, CLANG), cores=cores, modes=modes)
        frame = pandas.DataFrame(rows)
        self.assertEqual(list(zip(frame.compiler, frame.core, frame.fusion)),
                         [(compiler, core, mode) for compiler in ("gcc", "clang")
                          for core in cores for mode in modes])
        self.assertEqual(list(frame["pairs.sbr_contiguous"]), [0, 1000] * 4)
        self.assertGreater(frame.compile_seconds.min(), 0)

        self.succeed(CC, "-c", source, "-o", "counted.o")
        size = self.output(LLVM / "llvm-size", "counted.o").splitlines()[1].split()[0]
        self.assertEqual(rows[-1]["code_bytes"], int(size))

        program = self.build(COUNTED, "-nostdlib", suffix=".s")
        prebuilt, = self.sweep([program], (GCC, CLANG), cores=cores[1:], modes=modes[1:])
        self.assertEqual((prebuilt["compiler"], prebuilt["cycles"]),
                         ("prebuilt", rows[-1]["cycles"]))

    def test_rules_travel_with_their_core_and_are_cached_by_content(self):
        program = self.build(COUNTED, "-nostdlib", suffix=".s")
        rules = self.write("loop.rules", LOOP_RULES)
        cores = {"loop": fusesim.Config(rules=rules), "plain": "gracemont"}
        self.assertNotEqual(cores["loop"], fusesim.Config())

        def count_downs(**keywords):
            rows = self.sweep([program], functional=True, **keywords)
            return [(row["rules.count.down"], row["cached"]) for row in rows]

        rules.unlink()
        self.assertEqual(count_downs(cores=cores), [(1000, False), (None, False)])
        self.assertEqual(count_downs(rules=self.write("moved.rules", LOOP_RULES)), [(1000, True)])
        changed = self.write("moved.rules", LOOP_RULES.replace("bne", "beq"))
        self.assertEqual(count_downs(rules=changed), [(0, False)])
        self.assertEqual(count_downs(cores=[cores["loop"]], rule_switches={"count.down": False}),
                         [(0, False)])

    def test_a_failure_shows_in_its_rows_alone_and_is_not_cached(self):
        ir = fusesim.Program("ir", (self.write("empty.ll", "\n"),))
        rows = self.sweep([self.program("typo", "nonsense"), self.program("good", "code = 7"),
                           self.program("fault", "*(volatile int *)8 = 0"),
                           self.program("unmarked", region={"markers": 1}), ir,
                           self.directory / "absent"])
        self.assertEqual(self.column(rows, "status"),
                         ["failed", "ok", "failed", "failed", "skipped", "failed"])
        for row, words in zip(rows, ["nonsense", "None", "segmentation", "marker", "IR", "absent"]):
            self.assertIn(words, str(row["error"]))
            self.assertEqual(list(row), list(rows[1]))
            self.assertEqual(row["cycles"] is None, row["status"] != "ok")
        self.assertEqual(rows[1]["exit_code"], 7)
        self.assertEqual(len(self.entries("results")), 1)

    def test_the_output_digest_covers_streams_and_written_files(self):
        bodies = ["", "code = 0", 'call(64, 1, "a", 1)', 'call(64, 2, "a", 1)', WRITE_FILE % "a",
                  WRITE_FILE % "b"]
        rows = self.sweep([self.program(f"p{index}", body, files={"in/put": bytes(index)})
                           for index, body in enumerate(bodies)])
        digests = self.column(rows, "output_sha256")
        self.assertEqual(digests[0], digests[1])
        self.assertEqual(len(set(digests)), len(bodies) - 1)

    def test_addresses_do_not_depend_on_the_temporary_folder(self):
        source = self.write("main.cpp", r"""
            extern "C" int printf(const char *, ...);
            int main(int, char **names) { printf("%s %p %p", *names, names, new int); }""")
        compiler = dataclasses.replace(CLANG, cxx=(CXX, "-O1"))
        programs = [fusesim.Program("main", (source,))]
        first, = self.sweep(programs, [compiler])
        shutil.rmtree(self.cache / "results")
        with mock.patch("tempfile.tempdir", str(self.scratch)):
            second, = self.sweep(programs, [compiler])
        self.assertEqual(first["status"], "ok")
        self.assertEqual(first, second)

    def test_only_a_terminal_shows_progress(self):
        programs = [self.program("p")]
        for is_terminal in (True, False):
            with contextlib.redirect_stderr(io.StringIO()) as stream:
                stream.isatty = lambda: is_terminal
                self.sweep(programs)
            self.assertEqual(bool(stream.getvalue()), is_terminal)

    def test_mistakes_are_refused_before_any_work(self):
        good = self.program("good")
        for programs, keywords in [([good, good], {}), ([good], {"modes": ["helio"]}),
                                   ([good], {"cores": "gracemont"}), ([good], {"compilers": []}),
                                   ([self.program("p", region={"marker": 1})], {}),
                                   ([self.program("p", files={"../out": b""})], {})]:
            self.assertRaises(fusesim.Error, self.sweep, programs, **keywords)
        self.assertFalse(self.cache.exists())


class CacheTest(SweepTest):
    def test_each_core_is_cached_by_its_parameters(self):
        programs = [self.program("p")]
        first, = self.sweep(programs, modes=["none"])
        cores = {"alias": "gracemont", "small": fusesim.Config(rob_entries=32)}
        rows = self.sweep(programs, cores=cores, modes=["none", "cons"])
        self.assertEqual(self.column(rows, "cached"), [True, False, False, False])
        self.assertEqual(rows[0], {**first, "core": "alias", "cached": True})

    def test_each_part_of_the_input_is_in_the_key(self):
        program = self.program("p")
        self.sweep([program])
        changes = [{}, {"stdin": b"x"}, {"arguments": ("x",)}, {"files": {"x": b""}},
                   {"region": {"skip": 1}}]
        rows = self.sweep([dataclasses.replace(program, name=str(change), **change)
                           for change in changes])
        self.assertEqual(self.column(rows, "cached"), [True, False, False, False, False])

    def test_a_changed_header_or_included_file_is_built_again(self):
        data = self.write("data", b"\1")
        program = self.program("p", r'extern char data[]; code = *data + COUNT; __asm__('
                               rf'".data\ndata: .incbin \"{data}\"\n.text")',
                               flags=("-mno-relax",))
        codes = self.column(self.sweep([program]), "exit_code")
        for name, content in (("count.h", "#define COUNT 20\n"), ("data", b"\2")):
            self.write(name, content)
            codes += self.column(self.sweep([program]), "exit_code")
        self.assertEqual(codes, [11, 21, 22])

    def test_a_file_is_seen_however_a_flag_names_it(self):
        model = str(self.write("model", ""))
        flags = [f"-fcaif-hints={model}", f"-fcaif-set=hints={model}", f"@{model}", "-O3"]
        self.assertEqual(named_files(flags), [model] * 3)

    def test_changed_ir_is_built_again(self):
        codes = []
        for code in (1, 2):
            source = self.write("a=b.ll", f"define i32 @main() {{ ret i32 {code} }}")
            codes += self.column(self.sweep([fusesim.Program("ir", (source,))], [CLANG]),
                                 "exit_code")
        self.assertEqual(codes, [1, 2])

    def test_a_changed_library_of_the_compiler_builds_again(self):
        """A trailing byte changes libcaif's content and not its behaviour."""
        library = self.write("lib/libcaif.so.1", (CC.parents[1] / "lib/libcaif.so").read_bytes())
        with mock.patch.dict("os.environ", LD_LIBRARY_PATH=str(library.parent)):
            program = self.program("p")
            counts = []
            for suffix in (b"", b"", b"\0"):
                library.write_bytes(library.read_bytes() + suffix)
                self.sweep([program], [CLANG])
                counts.append(len(self.entries("builds")))
        self.assertEqual(counts, [2, 2, 4])

    def test_a_changed_driver_behind_caif_cc_builds_again(self):
        launcher = self.write("bin/caif-cc", CC.read_bytes())
        launcher.chmod(0o755)
        self.write("lib/libcaif.so.1", (CC.parents[1] / "lib/libcaif.so").read_bytes())
        name = "lib/caif/caif-driver.so"
        driver = self.write(name, (CC.parents[1] / name).read_bytes())
        compiler = fusesim.Compiler("copy", c=(str(launcher), "-O2"))
        program = self.program("p")
        counts = []
        for suffix in (b"", b"", b"\0"):
            driver.write_bytes(driver.read_bytes() + suffix)
            self.sweep([program], [compiler])
            counts.append(len(self.entries("builds")))
        self.assertEqual(counts, [2, 2, 4])

    def test_damaged_entries_are_computed_again(self):
        programs = [self.program("p")]
        first, = self.sweep(programs)
        result, = self.entries("results")
        result.write_text(result.read_text().replace('"cycles": ', '"cycles": 1'))
        for path in (*self.entries("files"), *self.entries("paces")):
            path.write_bytes(path.read_bytes()[:-9])
        second, = self.sweep(programs)
        self.assertEqual((second["cached"], second["cycles"]), (False, first["cycles"]))

    def test_format_1_stays_readable(self):
        cache = Cache(pathlib.Path("cache_format_1"))
        entry, = (cache.folder / "results").iterdir()
        result = cache.read("results", entry.stem)
        self.assertEqual((result["instructions"], result["pairs.sbr_contiguous"]), (9004, 1000))
