"""Programs x compilers x cores x modes, as a list of flat rows."""
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import closing
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NoReturn

from _caif_support.library import StrPath
from _caif_support.settings import Setting
from fusesim._native import Error
from fusesim.config import Config
from fusesim.core import Core, describe_statistics, rule_statistics
from fusesim.program import Compiler, Program
from fusesim.region import Region
from fusesim.running import COVERAGE_KEYS
from fusesim.sweeping.agenda import Agenda
from fusesim.sweeping.build import Build, Builder
from fusesim.sweeping.cache import Cache
from fusesim.sweeping.job import Execution, simulator_build
from fusesim.sweeping.toolchain import Toolchain
from fusesim.sweeping.workers import local_threads, run_jobs

if TYPE_CHECKING:
    from tqdm import tqdm

Row = dict[str, Any]
Cores = Sequence[StrPath | Config] | Mapping[str, StrPath | Config]

#: In the column "compiler", for an executable that the sweep did not build.
PREBUILT = "prebuilt"
COLUMNS = ("program", "compiler", "core", "fusion", "rule_set", "status", "error", "warnings",
           "exit_code", "output_sha256", "code_bytes", "compile_seconds", "cached")


def sweep(programs: Iterable[Program | StrPath], compilers: Sequence[Compiler] = (),
          cores: Cores = ("gracemont",), modes: Sequence[str] | None = None, *, cache: StrPath,
          executor: Executor | str | None = None, jobs: int | None = None, progress: bool = True,
          rules: StrPath | None = None, rule_switches: Mapping[str, bool] | None = None,
          **parameters: Setting) -> list[Row]:
    """Returns a row for each program, compiler, core and mode, in that order.

    A path among the programs is a static executable. A mapping of cores gives them their names.
    Without `modes`, each core keeps its own. `rules`, `rule_switches` and any further keywords
    change every core, as they do a Config.
    `executor` may be the address of a Dask scheduler. `jobs` bounds the processes on this machine.

    A mistake in the arguments raises Error before any work. A build or a run that fails shows in
    its rows, and is tried again by the next sweep.
    """
    targets = _targets(programs, compilers)
    models = _models(cores, modes, {"rules": rules, "rule_switches": rule_switches, **parameters})
    processes = len(os.sched_getaffinity(0)) if jobs is None else jobs
    store = Cache(Path(cache))
    builds = _build(targets, Toolchain(store), processes, progress)

    agenda = Agenda(store)
    simulator = simulator_build()
    requests: list[tuple[Row, str | None]] = []
    for (program, compiler), build in zip(targets, builds):
        execution = Execution(simulator, build.executable, tuple(map(str, program.arguments)),
                              program.stdin, dict(program.files), _region(program))
        for name, core in models:
            key = agenda.request(program.name, execution, core) if build.status == "ok" else None
            requests.append((_row(program, compiler, name, core, build), key))

    _simulate(agenda, executor, processes, progress)
    blank = dict.fromkeys([*COLUMNS, *(info["name"] for info in describe_statistics()),
                           *(name for _, core in models for name in rule_statistics(core)),
                           *(f"coverage.{name}" for name in COVERAGE_KEYS)])
    return [blank | row | (agenda.result(key) if key else {}) for row, key in requests]


def _targets(programs: Iterable[Program | StrPath],
             compilers: Sequence[Compiler]) -> list[tuple[Program, Compiler | None]]:
    listed = [each if isinstance(each, Program) else Program(os.fspath(each), executable=Path(each))
              for each in programs]
    _require_distinct("programs", [program.name for program in listed])
    _require_distinct("compilers", [compiler.name for compiler in compilers])
    for compiler in compilers:
        if not compiler.c or isinstance(compiler.c, str) or isinstance(compiler.cxx, str):
            raise Error(f"{compiler.name}: a command is a list of words")

    targets: list[tuple[Program, Compiler | None]] = []
    for program in listed:
        _check(program, compilers)
        targets += [(program, each) for each in ([None] if program.executable else compilers)]
    return targets


def _check(program: Program, compilers: Sequence[Compiler]) -> None:
    _region(program)
    if bool(program.sources) == bool(program.executable):
        raise Error(f"{program.name}: give either sources or an executable")
    if program.sources and not compilers:
        raise Error(f"{program.name}: its sources need a compiler")
    if any(isinstance(words, str) for words in (program.sources, program.flags, program.link_flags,
                                                program.arguments)):
        raise Error(f"{program.name}: sources, flags and arguments are tuples, not single strings")
    for name in map(PurePath, program.files):
        if name.is_absolute() or ".." in name.parts:
            raise Error(f"{program.name}: the file '{name}' lies outside its folder")


def _region(program: Program) -> Region:
    keywords: Mapping[str, Any] = program.region
    try:
        return Region(**keywords)
    except (Error, TypeError) as error:
        raise Error(f"{program.name}: {error}", "parameter") from None


def _models(cores: Cores, modes: Sequence[str] | None,
            keywords: Mapping[str, Any]) -> list[tuple[str, Config]]:
    if isinstance(cores, str) or isinstance(modes, str):
        raise Error("cores and modes are lists, not single strings")
    named = (list(cores.items()) if isinstance(cores, Mapping)
             else [(Config(core).name, core) for core in cores])
    _require_distinct("cores", [name for name, _ in named])

    changes = [{}] if modes is None else [{"fusion": mode} for mode in modes]
    models = [(name, Config(core, **{**keywords, **change}))
              for name, core in named for change in changes]
    for _, config in models:
        Core(config).close()  # Only this shows whether the parameters fit together.
    return models


def _require_distinct(what: str, names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise Error(f"two {what} are named '{name}'")


def _row(program: Program, compiler: Compiler | None, core_name: str, core: Config,
         build: Build) -> Row:
    return {"program": program.name, "compiler": compiler.name if compiler else PREBUILT,
            "core": core_name, "fusion": core["fusion"], "rule_set": core.rule_set.name,
            "status": build.status, "error": build.error, "code_bytes": build.code_bytes,
            "compile_seconds": build.compile_seconds, "cached": False}


def _progress_bar(title: str, unit: str, total: int, is_wanted: bool) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # Slow to import, and a single run has no use for it.

    is_shown = is_wanted and total > 0 and sys.stderr.isatty()
    return tqdm(desc=title, unit=unit, total=total, leave=False, smoothing=0, disable=not is_shown)


def _build(targets: Sequence[tuple[Program, Compiler | None]], toolchain: Toolchain,
           processes: int, progress: bool) -> list[Build]:
    with (local_threads(processes) as threads,
          _progress_bar("building", "build", len(targets), progress) as bar):
        builder = Builder(toolchain, threads)
        futures = [builder.start(program, compiler) for program, compiler in targets]
        for _ in as_completed(futures):
            bar.update()
        return [future.result() for future in futures]


def _simulate(agenda: Agenda, executor: Executor | str | None, processes: int,
              progress: bool) -> None:
    jobs = agenda.jobs()
    with (closing(run_jobs(jobs, executor, processes)) as reports,
          _progress_bar("simulating", "run", len(jobs), progress) as bar):
        for job, report in reports:
            agenda.record(job, report)
            bar.update()
