"""The CPU time and peak memory of one command."""
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools import StudyError

REPEATS_OF_A_SHORT_RUN = 3
SHORT_SECONDS = 2


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_kilobytes: int


def measure_once(purpose: str, *command: str | Path) -> Usage:
    """GNU time reports the peak, because a child of this process would inherit Python's own."""
    with tempfile.NamedTemporaryFile("r", prefix="caif-peak-") as peak:
        with subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *command],
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise StudyError(f"cannot {purpose}")
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read()))


def measure_usage(purpose: str, *command: str | Path) -> Usage:
    """Of a short command, the fastest of several runs."""
    runs = [measure_once(purpose, *command)]
    while len(runs) < REPEATS_OF_A_SHORT_RUN and runs[0].seconds < SHORT_SECONDS:
        runs.append(measure_once(purpose, *command))
    return min(runs, key=lambda run: run.seconds)
