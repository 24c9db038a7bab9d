"""The study's arithmetic and files, on made-up runs whose figures can be worked out by hand."""
import csv
import html.parser
import io
import json
import pathlib
import tempfile
import unittest

import study_path  # noqa: F401
import changes
import compile_cost
import paper
import report
import results
import summary
import targets
from tools import StudyError
from usage import Usage

MODES = ("none", "cons-sbr", "cons-sbr64", "cons", "helios")
NASTY = '=SUM(1)|<script>"$x^$"'

# Cycles without and with fusion.
CYCLES = {
    "fast": {"clang": (1000, 900), "clang-unrolled": (950, 800), "caif-paper": (800, 400)},
    NASTY: {"clang": (1000, 500), "clang-unrolled": (1000, 600), "caif-paper": (1250, 1000)},
}


def make_run(program, compiler, mode, cycles):
    pairs = 0 if mode == "none" else {"fast": 40, NASTY: 10}[program]
    return {"program": program, "compiler": compiler, "core": "gracemont", "fusion": mode,
            "status": "ok", "error": "", "exit_code": 0, "output_sha256": program,
            "code_bytes": 100, "compile_seconds": 1.0, "cycles": cycles, "instructions": 2000,
            "mem_ops": 100, "paired_share": 2 * pairs, "pairs.sbr_contiguous": pairs,
            "pairs.sbr_64b": 0, "pairs.dbr": 0, "pairs.non_consecutive": 0, "catalyst_depth": 1,
            "helios.mpki": 0, "stalls.rob": 5, "stalls.lq": 0, "stalls.sq": 0,
            "l1d.accesses": 100 - pairs, "energy.l1d": 9, "energy.lq": 2, "energy.sq": 1}


def make_results(change=lambda run: run):
    runs = [change(make_run(program, compiler, mode, cycles[mode != "none"]))
            for program, compilers in CYCLES.items() for compiler, cycles in compilers.items()
            for mode in MODES]
    entries = [results.Entry("fast", "programs", "one", False),
               results.Entry(NASTY, "programs", "<b>two</b>", True),
               results.Entry("absent", "programs", "three", False, "no <network>")]
    return results.Results(entries, results.check_outputs(runs))


def rows_of(grid):
    return {row[0]: [str(cell) for cell in row[1:]] for row in grid.rows}


def altering(program, compiler, **values):
    return lambda run: {**run, **values} if results.key_of(run)[:2] == (program, compiler) else run


class CompileCost(unittest.TestCase):
    def test_only_a_cost_over_the_limit_is_a_miss(self):
        _, missed = compile_cost.judge("cost", [("file", Usage(2, 100), Usage(3, 151))], 1.5)
        self.assertEqual(missed, ["cost: file takes 1.51 times the memory, over 1.5"])

    def test_copies_of_a_module_rename_exported_names_outside_strings(self):
        module = ('@text = private constant [2 x i8] c"@f"\ndeclare void @g() "kind"="malloc"\n'
                  'define void @f() "kind"="free" {\n  call void @f()\n}\n')
        self.assertEqual(compile_cost.renamed_copies(module, 2)[1], module.replace("@f(", "@f_1("))


class Arithmetic(unittest.TestCase):
    def test_each_target_is_met_or_missed_and_a_slower_benchmark_is_named(self):
        study = make_results(
            lambda run: {**run, "compiler": run["compiler"].replace("paper", "full")})
        rows = {row[1]: (str(row[2]), row[4]) for row in targets.against_targets(study).rows}
        self.assertEqual(rows["time saved, against unfused -O3"], ("36.8%", "met"))
        self.assertEqual(rows["time saved, against best stock"], ("0.0%", "missed"))
        self.assertEqual(rows[f"over 1% slower than best stock ({NASTY} 100.0%)"], ("1", "missed"))
        self.assertEqual(rows["over 1% more accesses"], ("0", "met"))

    def test_the_gain_is_split_three_ways(self):
        rows = rows_of(summary.headline(make_results(), "gracemont", "caif-paper"))
        self.assertEqual(rows["programs, tuning set (1 of 2)"],
                         ["80.0%", "+60.0%", "+50.0%", "+50.0%", "0 of 1", "+50.0%"])
        self.assertEqual(rows["programs, check set"],
                         ["20.0%", "+0.0%", "-100.0%", "+20.0%", "1 of 1", "-100.0%"])
        # The geometric means of 0.4 and 1, of 0.5 and 2, and of 0.5 and 0.8.
        self.assertEqual(rows["programs (2 of 3)"],
                         ["50.0%", "+36.8%", "+0.0%", "+36.8%", "1 of 2", "+0.0%"])

    def test_a_faster_gcc_counts_in_its_own_column(self):
        study = make_results()
        study.runs.append(make_run("fast", "gcc", "cons-sbr64", 320))
        rows = rows_of(summary.headline(study, "gracemont", "caif-paper"))
        self.assertEqual(rows["programs, tuning set (1 of 2)"][2::3], ["+50.0%", "-25.0%"])

    def test_queue_energy_is_against_stock_in_the_same_mode(self):
        def fusion_halves_it(run):
            return {**run, "energy.lq": 0.5} if run["fusion"] != "none" else run

        rows = rows_of(paper.beside_the_paper(make_results(fusion_halves_it))[1])
        self.assertEqual(rows["LQ and SQ energy saved against stock"][2], "+0.0%")

    def test_a_slowdown_is_marked(self):
        grid = summary.headline(make_results(), "gracemont", "caif-paper")
        self.assertIn("**-100.0%**", grid.markdown())
        self.assertIn('<td class="number loss">-100.0%</td>', grid.html())

    def test_a_wrong_run_is_reported_and_in_no_figure(self):
        for values, cause in [({"output_sha256": "other"}, "its output differs"),
                              ({"exit_code": 3}, "it exits with 3")]:
            study = make_results(altering("fast", "caif-paper", **values))
            self.assertRegex("\n".join(study.problems()), rf"\Afast \(caif-paper\): {cause}.*\Z")
            rows = rows_of(summary.headline(study, "gracemont", "caif-paper"))
            self.assertEqual(rows["programs (1 of 3)"], rows["programs, check set"])

    def test_a_failure_of_one_compiler_takes_the_benchmark_out_of_every_mean(self):
        study = make_results(altering("fast", "caif-paper", status="failed", error="no"))
        stock = summary.by_mode(study, "gracemont").rows[0]
        self.assertEqual([str(cell) for cell in stock[:4]],
                         ["programs (1 of 3)", "clang", "+0.0%", "+50.0%"])
        self.assertIn("programs (1 of 3)", paper.beside_the_paper(study)[0].headings)

    def test_without_a_stock_run_nothing_counts(self):
        study = make_results(altering("fast", "clang", status="failed", error="no"))
        self.assertEqual(len(study.problems()), 3)
        self.assertIsNone(study.find("fast", "caif-paper", "gracemont", "none"))

    def test_our_figures_stand_beside_the_papers(self):
        grid = paper.beside_the_paper(make_results())[0]
        self.assertIn(["Time saved", "CAIF", "cons-sbr64", "n/a", "+19.6%", "+36.8%", "+6.6%"],
                      [[str(cell) for cell in row] for row in grid.rows])


class Elements(html.parser.HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Files(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def test_the_report_is_self_contained_and_keeps_text_as_text(self):
        study = make_results()
        report.write_report(study, self.folder)
        self.assertEqual(results.load(self.folder), study)

        page = Elements((self.folder / "index.html").read_text())
        self.assertEqual(page.tags.count("img"), 8)
        self.assertFalse({"script", "b", "network", "link"} & set(page.tags))
        self.assertTrue(all(link.startswith(("#", "data:")) for link in page.links))
        self.assertIn(NASTY, page.text)
        self.assertIn("absent was skipped: no <network>", page.text)

        rows = list(csv.DictReader(io.StringIO((self.folder / "results.csv").read_text())))
        self.assertEqual([row["program"] for row in rows], ["fast"] * 15 + [f"'{NASTY}"] * 15)

    def test_a_comparison_shows_what_moved(self):
        old = make_results()
        self.assertEqual(changes.describe_changes(old, old), "0 of 30 runs moved by 0.5% or more")

        text = changes.describe_changes(old, make_results(altering("fast", "clang", cycles=1800)))
        self.assertIn("5 of 30 runs moved", text)
        self.assertRegex(text, r"fast +clang +gracemont +none +-80\.0%")
        self.assertNotIn("caif-paper", text)

        broken = make_results(altering("fast", "caif-paper", exit_code=1))
        self.assertIn("fast (caif-paper): ok before, wrong now",
                      changes.describe_changes(old, broken))

    def test_a_result_file_may_have_been_through_an_editor(self):
        path = self.folder / "edited.json"
        path.write_bytes(results.to_json(make_results()).replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(results.load(path), make_results())

    def test_a_bad_result_file_is_named(self):
        good = json.loads(results.to_json(make_results()))
        for content, cause in [("junk", "not a result file"), ("[]", "not a result file"),
                               (json.dumps({**good, "schema": 2}), "schema 2"),
                               (json.dumps({**good, "runs": [{}]}), "lacks 'program'")]:
            (self.folder / "bad.json").write_text(content)
            with self.assertRaisesRegex(StudyError, f"bad.json.*{cause}"):
                results.load(self.folder / "bad.json")
