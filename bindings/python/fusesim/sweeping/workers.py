"""Gets jobs run, on this machine or through an executor, and turns a loss into a failed report.

Wherever a job lands, it gets a process of its own. The guest starts in that process's current
folder, which threads would share, and a crash there costs no other job.
"""
import importlib
import pickle
import signal
import tempfile
import threading
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from pathlib import Path

from _caif_support.process import start_module
from fusesim.sweeping.job import Job, Report

SIMULATOR_MODULE = "fusesim.sweeping.simulate"
POLL_SECONDS = 0.05

Reports = Generator[tuple[Job, Report], None, None]


def work(job: Job, abandoned: threading.Event | None = None) -> Report:
    """What an executor calls."""
    with tempfile.TemporaryDirectory(prefix="fusesim-") as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps(job))
        code = _run_process(folder, abandoned or threading.Event())
        if code == 0:
            return pickle.loads((folder / "report").read_bytes())  # type: ignore[no-any-return]

        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        log = (folder / "log").read_text(errors="replace")
        return Report.of_failure(job, f"the simulator's process died: {cause}\n{log}".rstrip())


def _run_process(folder: Path, abandoned: threading.Event) -> int:
    with (open(folder / "log", "wb") as log,
          start_module(SIMULATOR_MODULE, str(folder), stdout=log, stderr=log) as process):
        while process.poll() is None and not abandoned.wait(POLL_SECONDS):
            pass
    return process.returncode


@contextmanager
def local_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Unlike a plain pool, it starts nothing more once its block is left."""
    threads = ThreadPoolExecutor(count)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def run_jobs(jobs: Sequence[Job], executor: Executor | str | None, processes: int) -> Reports:
    """Starts the jobs in order, and yields them as they end. Closing it abandons the rest."""
    if not jobs:
        return
    if executor is None:
        yield from _run_here(jobs, processes)
    elif isinstance(executor, str):
        dask = importlib.import_module("distributed")  # Optional, and slow to import.
        with dask.Client(executor, set_as_default=False) as client:
            yield from _run_on(client.get_executor(pure=False), jobs, processes)
    else:
        yield from _run_on(executor, jobs, processes)


def _run_here(jobs: Sequence[Job], processes: int) -> Reports:
    abandoned = threading.Event()
    with local_threads(processes) as threads:
        try:
            futures = {threads.submit(work, job, abandoned): job for job in jobs}
            for future in as_completed(futures):
                yield futures[future], _report(futures[future], future)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            abandoned.set()


def _run_on(executor: Executor, jobs: Sequence[Job], processes: int) -> Reports:
    """A dying worker takes the jobs in its queue along, so each lost job gets a second chance."""
    lost = []
    with closing(_dispatch(executor, jobs)) as finished:
        for job, future in finished:
            if future.cancelled() or future.exception():
                lost.append(job)
            else:
                yield job, future.result()

    for index, job in enumerate(lost):  # One at a time, lest the culprit take them again.
        (_, future), = _dispatch(executor, [job])
        if not future.cancelled() and isinstance(future.exception(), BrokenExecutor):
            warnings.warn("the executor broke, so the remaining jobs run on this machine")
            yield from _run_here(lost[index:], processes)
            return
        yield job, _report(job, future)


def _dispatch(executor: Executor,
              jobs: Sequence[Job]) -> Generator[tuple[Job, Future[Report]], None, None]:
    futures = {}
    try:
        for job in jobs:
            futures[_submit(executor, job)] = job
        for future in as_completed(futures):
            yield futures[future], future
    finally:
        for future in futures:
            future.cancel()


def _submit(executor: Executor, job: Job) -> Future[Report]:
    with warnings.catch_warnings():
        # Dask would rather scatter it, but scattered data is lost with the worker that holds it.
        warnings.filterwarnings("ignore", "Large object of size|Sending large graph")
        try:
            return executor.submit(work, job)
        except BrokenExecutor as error:
            refused: Future[Report] = Future()
            refused.set_exception(error)
            return refused


def _report(job: Job, future: Future[Report]) -> Report:
    try:
        return future.result()
    except Exception as error:
        return Report.of_failure(job, f"the worker failed: {type(error).__name__}: {error}")
