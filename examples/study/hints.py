"""Trains the name hints on the general programs, and scores them on programs left out."""
import json
import shutil
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from fusesim import Program

from emulator import emulate
from grid import Cell, Grid, Number, gain, percent
from part import Bench, Findings
from programs import CHECK_SET, RECIPES
from tools import ROOT, find_command, map_in_parallel, run_tool
from workloads import find_driver

SHIPPED_MODEL = ROOT / "lib" / "speculate" / "hints" / "default.model"
TRAINING_SET = [recipe.name for recipe in RECIPES if recipe.name not in CHECK_SET]

#: The branches are counted before libcaif's own passes, so those would only take time.
FLAGS = ("-O3", "-w", "-fcaif-set=level=off", "-fcaif-no-schedule")
PREDICTORS = {"majority": "training's majority", "llvm": "LLVM", "heuristics": "CAIF's heuristics",
              "hints": "hints alone", "combined": "heuristics and hints", "best": "hindsight"}

#: What `caif hints eval --json` says of one predictor on one program.
Score = dict[str, Any]


def _build(bench: Bench, program: Program, counts: str, scratch: Path) -> Path:
    """No path of this machine gets into the program, where it would shift the data's addresses."""
    flags = [*FLAGS, f"-fcaif-hints-collect={counts}", f"-ffile-prefix-map={ROOT}=.",
             f"-ffile-prefix-map={bench.cache.resolve()}=.", *program.flags]

    def compile_one(numbered: tuple[int, Path]) -> Path:
        index, source = numbered
        run_tool(f"compile {source}", find_command(bench.build, "caif-cc"), *flags, "-c",
                 source.name, "-o", scratch / f"{index}.o", directory=source.parent)
        return scratch / f"{index}.o"

    objects = map_in_parallel(compile_one, enumerate(program.sources), bench.jobs)
    run_tool(f"link {program.name}", find_driver(bench.build, program.sources), *objects,
             *program.link_flags, "-o", scratch / "program")
    return scratch / "program"


def collect(bench: Bench, program: Program, folder: Path) -> Path:
    """It runs under fusesim, whose clock and random numbers are the same every time."""
    counts = folder / f"{program.name}.branches"
    with tempfile.TemporaryDirectory(prefix="hints-") as scratch:
        executable = _build(bench, program, counts.name, Path(scratch))
        runner = (find_command(bench.build, "fusesim"), "run", "--functional")
        shutil.copyfile(emulate(program, executable, runner) / counts.name, counts)
    return counts


def _evaluate(bench: Bench, files: list[Path], *options: str) -> list[Score]:
    report = run_tool("score the hints", find_command(bench.build, "caif"), "hints", "eval",
                      "--json", *options, *files)
    return [score for score in json.loads(report)["scores"]
            if score["program"] and not score["only_hinted"]]


def _grid(title: str, scores: list[Score], unit: str) -> Grid:
    by_key = {(score["program"], score["predictor"]): score for score in scores}
    names = sorted({name for name, _ in by_key})

    def row(label: str, group: list[str]) -> list[Cell]:
        def mean(predictor: str, figure: str) -> float:
            return fmean(by_key[name, predictor][f"{unit}_{figure}"] for name in group)

        # The two constant guesses add up to one, so one of them gives the better.
        majorities = (by_key[name, "majority"][f"{unit}_accuracy"] for name in group)
        own_majority = fmean(max(share, 1 - share) for share in majorities)
        added = 100 * (mean("combined", "accuracy") - mean("heuristics", "accuracy"))
        return [label, Number(sum(by_key[name, "best"][f"{unit}s"] for name in group), "{:,}"),
                percent(100 * own_majority),
                *(percent(100 * mean(predictor, "accuracy")) for predictor in PREDICTORS),
                percent(100 * mean("hints", "coverage")),
                gain(added), *(Number(mean(predictor, "brier"), "{:.3f}")
                               for predictor in ("heuristics", "combined"))]

    return Grid(f"Accuracy per {unit}: {title}",
                ["", f"{unit}s", "its own majority", *PREDICTORS.values(), "hints cover",
                 "hints add", "squared error without", "with"],
                [*(row(name, [name]) for name in names), row("mean", names)])


def tabulate(title: str, scores: list[Score]) -> list[Grid]:
    """Each program counts once in a mean, however many branches it has."""
    return [_grid(title, scores, unit) for unit in ("site", "execution")]


def _check_shipped_model(bench: Bench, files: list[Path], model: Path) -> list[str]:
    run_tool("train the hints", find_command(bench.build, "caif"), "hints", "train", *files, "-o",
             model)
    if model.read_bytes() == SHIPPED_MODEL.read_bytes():
        return []
    return [f"hints: training no longer gives the shipped model; to ship the new one, copy {model} "
            f"to {SHIPPED_MODEL}"]


def run_hints(bench: Bench) -> Findings:
    """Leaves the training files and the model in the cache, under hints/."""
    folder = bench.cache / "hints"
    folder.mkdir(parents=True, exist_ok=True)
    files = {program.name: collect(bench, program, folder) for program in bench.programs}
    training = [files[name] for name in TRAINING_SET if name in files]
    unseen = [path for path in files.values() if path not in training]

    grids, problems = [], []
    if len(training) > 1:
        grids += tabulate("each training program, on a model learnt from the others",
                          _evaluate(bench, training, "--cross-validate"))
    if unseen:
        grids += tabulate("programs left out of training, on the shipped model",
                          _evaluate(bench, unseen))
    if len(training) == len(TRAINING_SET):
        problems += _check_shipped_model(bench, training, folder / SHIPPED_MODEL.name)
    return grids, problems if grids else ["hints: one training program is too few to leave one out"]
