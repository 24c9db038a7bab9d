"""Turns public headers into a cffi module, so that no declaration is written twice."""
import argparse
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import cffi
from cffi.recompiler import make_py_source

LINE_MARKER = re.compile(r'# \d+ "(.*)"')


def preprocess(compiler: str, folders: list[str], headers: list[str]) -> str:
    # As C99, the headers have no static assertion, which cffi cannot read.
    command = [compiler, "-E", "-std=c99", "-D__attribute__(x)=",
               *(f"-I{folder}" for folder in folders), "-x", "c", "-"]
    source = "".join(f"#include <{header}>\n" for header in headers)
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def own_lines(text: str, headers: list[str]) -> Iterator[str]:
    """Leaves out the C library's headers, whose types cffi knows, and the pragmas."""
    families = {Path(header).parent.name for header in headers}
    is_own = False
    for line in text.splitlines():
        if marker := LINE_MARKER.match(line):
            is_own = Path(marker[1]).parent.name in families
        elif is_own and line.strip() and not line.lstrip().startswith("#"):
            yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--output", required=True)
    parser.add_argument("-I", dest="folders", action="append", default=[])
    parser.add_argument("headers", nargs="+")
    request = parser.parse_args()

    text = preprocess(request.compiler, request.folders, request.headers)
    ffi = cffi.FFI()
    ffi.cdef("\n".join(own_lines(text, request.headers)))
    make_py_source(ffi, "_declarations", request.output)
    Path(request.output).touch()  # cffi leaves an equal file alone, and make would ask again.


if __name__ == "__main__":
    main()
