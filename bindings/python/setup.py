"""Makes the wheel: CMake builds the libraries and lays out the packages, and setuptools packs them.

The packages call their libraries through cffi, so one wheel serves every Python 3 of a platform.
"""
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import setuptools

ROOT = Path(__file__).resolve().parents[2]

CMAKE_FLAGS = ("-DCAIF_BUILD_TESTS=OFF", "-DCAIF_BUILD_COMMANDS=OFF", "-DCAIF_BUILD_EXAMPLES=OFF",
               "-DCAIF_INSTALL=OFF", "-DCAIF_PYTHON_WHEEL=ON", f"-DCAIF_PYTHON={sys.executable}",
               "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_RULE_MESSAGES=OFF")

NO_LIBCAIF = ("this installation has only the simulator, fusesim: it was built without LLVM 19 to "
              "22 or without CaDiCaL. Install them (on Debian: llvm-22-dev, libcadical-dev and "
              "g++), then build and install the package again")

#: What is linked into each library, and the folders of its licence in Debian and elsewhere.
LINKED_IN = {"fusesim": ("inih", "libinih-dev"), "caif": ("cadical", "libcadical-dev")}


def project_version() -> str:
    top = ROOT / "CMakeLists.txt"
    found = top.exists() and re.search(r"^project\(caif VERSION ([\d.]+)", top.read_text(), re.M)
    if not found:
        sys.exit("error: bindings/python builds only inside a whole checkout of CAIF")
    return found[1]


def cmake(*arguments: str | Path) -> None:
    if not shutil.which("cmake"):
        sys.exit("error: building CAIF needs cmake on the PATH")
    if subprocess.run(["cmake", *arguments]).returncode != 0:
        sys.exit("error: CMake could not build CAIF's libraries; its messages are above")


def build_packages(destination: Path) -> None:
    jobs = os.getenv("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    # Beside build/, a compiler cache sees the same relative paths every time.
    parent = ROOT if os.access(ROOT, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=parent) as folder:
        cmake("-S", ROOT, "-B", folder, *CMAKE_FLAGS,
              *shlex.split(os.getenv("CAIF_CMAKE_FLAGS", "")))
        cmake("--build", folder, "--parallel", jobs, "--target", "python")
        shutil.copytree(Path(folder, "python"), destination, dirs_exist_ok=True)


def has_library(packages: Path, name: str) -> bool:
    return (packages / name / f"lib{name}.so").exists()


def explain_missing_optimizer(package: Path) -> None:
    """pip hides a build's messages, so the import repeats this one."""
    print(f"warning: {NO_LIBCAIF}", file=sys.stderr)
    shutil.rmtree(package)
    package.mkdir()
    (package / "__init__.py").write_text(f"raise ImportError({NO_LIBCAIF!r}, name='caif')\n")


def copy_licences(packages: Path, destination: Path) -> None:
    destination.mkdir(exist_ok=True)
    shutil.copyfile(ROOT / "LICENSE", destination / "LICENSE")
    for library, (name, debian_name) in LINKED_IN.items():
        if not has_library(packages, library):
            continue
        found = [*Path("/usr/share/doc", debian_name).glob("copyright"),
                 *Path("/usr/share/licenses", name).glob("LICENSE*")]
        if found:
            shutil.copyfile(found[0], destination / f"LICENSE.{name}")
        else:
            print(f"warning: the licence of {name} was not found; add it before you pass the "
                  "wheel on", file=sys.stderr)


def stock_command(name: str) -> Any:
    try:
        return getattr(importlib.import_module(f"setuptools.command.{name}"), name)
    except ModuleNotFoundError:  # Before setuptools 70.1, the package wheel has bdist_wheel.
        return getattr(importlib.import_module(f"wheel.{name}"), name)


class Distribution(setuptools.Distribution):
    def has_ext_modules(self) -> bool:
        """Makes the wheel one for this platform, and has BuildLibraries run."""
        return True


class BuildLibraries(stock_command("build_ext")):  # type: ignore[misc]
    def run(self) -> None:
        packages = Path(self.build_lib)
        build_packages(packages)
        if not has_library(packages, "caif"):
            explain_missing_optimizer(packages / "caif")


class MakeWheel(stock_command("bdist_wheel")):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]

    def write_wheelfile(self, folder: str, *arguments: Any, **keywords: Any) -> None:
        super().write_wheelfile(folder, *arguments, **keywords)
        copy_licences(Path(self.bdist_dir), Path(folder, "licenses"))


def refusal(name: str, reason: str) -> type:
    class Refusal(stock_command(name)):  # type: ignore[misc]
        def run(self) -> None:
            sys.exit(f"error: {reason}")

    return Refusal


COMMANDS = {
    "build_ext": BuildLibraries,
    "bdist_wheel": MakeWheel,
    "sdist": refusal("sdist", "CAIF's source distribution is its repository; build a wheel"),
    "editable_wheel": refusal("editable_wheel", "to work on CAIF's packages, run './run build' "
                              "and put build/python on the PYTHONPATH"),
}

with tempfile.TemporaryDirectory(prefix="caif-setup-") as scratch:
    setuptools.setup(version=project_version(), license="Apache-2.0", distclass=Distribution,
                     cmdclass=COMMANDS,
                     options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}})
