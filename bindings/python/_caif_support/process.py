"""Starts one of our modules in a process of its own."""
import os
import subprocess
import sys
from pathlib import Path
from typing import IO


def start_module(module: str, *arguments: str, stdout: IO[bytes] | int,
                 stderr: IO[bytes] | int) -> subprocess.Popen[bytes]:
    """It imports what this process would, and its standard input is a pipe."""
    search_path = [str(Path(__file__).parents[1]), *(os.path.abspath(each) for each in sys.path)]
    return subprocess.Popen([sys.executable, "-P", "-m", module, *arguments],
                            env={**os.environ, "PYTHONPATH": os.pathsep.join(search_path)},
                            stdin=subprocess.PIPE, stdout=stdout, stderr=stderr)
