"""What the public headers declare, and what the version scripts export."""
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MACHINE_HEADERS = ("assembly", "block", "options", "rules", "status", "suggest")
VERSION_SCRIPTS = {"caif": "lib/caif.map", "caif-machine": "lib/caif-machine.map",
                   "fusesim": "sim/fusesim.map"}

FUNCTION = re.compile(r"/\*\*((?:(?!\*/).)*)\*/\n[A-Z]+_API\s+([^;(]*?)(\w+)\(([^;]*)\);", re.S)


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    comment: str


@dataclass(frozen=True)
class Function:
    result: str
    name: str
    parameters: tuple[Parameter, ...]


def headers(library, root=ROOT):
    if library == "caif-machine":
        return [root / f"include/caif/{name}.h" for name in MACHINE_HEADERS]
    return sorted((root / "include" / library).glob("*.h"))


def include_lines(paths):
    return "".join(f"#include <{path.parent.name}/{path.name}>\n" for path in paths)


def text_of(library, root=ROOT):
    return "".join(header.read_text() for header in headers(library, root))


def parameter_of(declaration, comment):
    type_, name = re.fullmatch(r"(.*?) ?(\w+)", " ".join(declaration.split())).groups()
    described = re.search(rf"@param\S* {name} ([^@]*)", comment)
    return Parameter(type_, name, " ".join(described[1].replace("*", "").split())
                     if described else "")


def functions(library, root=ROOT):
    return [Function(result.strip(), name,
                     tuple(parameter_of(declaration, comment)
                           for declaration in parameters.split(",") if declaration != "void"))
            for comment, result, name, parameters in FUNCTION.findall(text_of(library, root))]


def types(keyword, library, root=ROOT):
    """The names of the enums or structures that are not opaque."""
    return re.findall(rf"^typedef {keyword} (\w+)[ A-Z_]*\{{", text_of(library, root), re.M)


def constants(library, root=ROOT):
    """The macros that stand for a number which no release may change."""
    names = re.findall(r"^#define (\w+) (?:\d\w*|\w+_MAX)$", text_of(library, root), re.M)
    return [name for name in names if "VERSION" not in name]


def llvm_include_flag():
    folder = os.environ.get("CAIF_LLVM_BINDIR")
    version = os.environ.get("CAIF_LLVM_VERSION", "22")
    command = f"{folder}/llvm-config" if folder else f"llvm-config-{version}"
    return "-I" + subprocess.check_output([command, "--includedir"], text=True).strip()
