"""Each way to get CAIF that docs/install.md describes, from a clone of the last commit.

It builds the project several times, so only tests/checks/packages runs it.
"""
import functools
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from harness.commands import LLVM, LLVM_MAJOR, ROOT
from install.hosts import SUM, HostTest, library_folder

WITH_LLVM = f"-DCAIF_LLVM_CONFIG={LLVM}/llvm-config"
# CMake finds nothing but the C tools that it is told of.
WITHOUT_LLVM = ("-DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF",
                "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
                "-G", "Unix Makefiles", f"-DCMAKE_MAKE_PROGRAM={shutil.which('make')}",
                f"-DCMAKE_C_COMPILER={shutil.which('cc')}", "-DCMAKE_CXX_COMPILER=/nowhere",
                f"-DPKG_CONFIG_EXECUTABLE={shutil.which('pkg-config')}")
USER_FLAGS = os.environ.get("CAIF_CMAKE_FLAGS", "").split()


def run(*command, **options):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)


@functools.cache
def clone():
    top = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(top.cleanup)
    source = pathlib.Path(top.name, "caif source")
    run("git", "clone", "--quiet", ROOT, source)
    run("git", "-C", source, "tag", "--force", "release")
    os.environ.update(CCACHE_BASEDIR=str(source), CCACHE_NOHASHDIR="1")
    return source


@functools.cache
def system_build():
    """A build for /usr, where Debian's library folder is a multiarch one."""
    build = clone() / "build"
    run("cmake", "-S", clone(), "-B", build, "-DCMAKE_INSTALL_PREFIX=/usr", WITH_LLVM,
        "-DCAIF_BUILD_TESTS=OFF", "-DCAIF_BUILD_EXAMPLES=OFF", *USER_FLAGS)
    run("cmake", "--build", build, "--parallel", str(os.cpu_count()))
    return build


class InstalledTest(HostTest):
    def install(self, build):
        self.succeed("cmake", "--install", build,
                     env={**self.environment, "DESTDIR": str(self.directory / "stage")})
        return (self.directory / "stage/usr").rename(self.directory / "moved prefix")

    def test_a_moved_prefix_serves_the_commands_and_pkg_config(self):
        prefix = self.install(system_build())
        self.assertNotEqual(library_folder(prefix), prefix / "lib")
        self.check_commands(prefix / "bin")
        self.check_pkg_config(prefix)

    def test_a_moved_prefix_serves_find_package(self):
        self.check_find_package(self.install(system_build()))

    def test_the_commands_run_in_a_moved_build_folder(self):
        moved = system_build().rename(self.directory / "moved build")
        self.addCleanup(moved.rename, system_build())
        self.check_commands(moved / "bin")

    def test_without_llvm_the_simulator_is_built_and_installed(self):
        build = clone() / "small"
        self.environment["CCACHE_BASEDIR"] = str(clone())
        said = self.succeed("cmake", "-S", clone(), "-B", build, "-DCMAKE_INSTALL_PREFIX=/usr",
                            *WITHOUT_LLVM, *USER_FLAGS).stderr
        self.assertRegex(said, "building only libfusesim .* LLVM .* CaDiCaL")
        self.succeed("cmake", "--build", build, "--parallel", os.cpu_count())

        commands = self.install(build) / "bin"
        self.assertCountEqual(os.listdir(commands), ["caif-wrap", "fusesim"])
        self.build_stock()
        self.assertEqual(self.succeed(commands / "fusesim", "run", "stock").stdout, f"{SUM}\n")

    def test_asking_for_libcaif_without_llvm_is_an_error(self):
        for index, wish in enumerate(("-DCAIF_BUILD_LIBCAIF=ON", "-DCAIF_LLVM_CONFIG=/nowhere")):
            result = self.attempt("cmake", "-S", clone(), "-B", index, *WITHOUT_LLVM, wish)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("libcaif cannot be built without: LLVM 19 to 22", result.stderr)


class SubprojectTest(HostTest):
    def check_parent_is_untouched(self, folder):
        self.assertEqual(self.read("hosts/settings_after.txt"),
                         self.read("hosts/settings_before.txt"))
        for name in ("*_test", "bin", "python", "compile_commands.json", "CPackConfig.cmake"):
            self.assertEqual(list(folder.glob(name)), [])
            self.assertEqual(list(folder.glob(f"**/caif-build/{name}")), [])
            self.assertEqual(list(folder.glob(f"caif/{name}")), [])
        self.succeed("cmake", "--install", folder, "--prefix", "prefix")
        self.assertNotIn("prefix", self.files())

    def test_fetch_content_from_a_git_url(self):
        folder, _ = self.build_consumer(f"-DGIT_URL=file://{clone()}", WITH_LLVM)
        self.check_hosts(folder)
        self.check_hosts(folder, "_static")
        self.check_parent_is_untouched(folder)

    def test_add_subdirectory_without_llvm(self):
        folder, said = self.build_consumer(f"-DSOURCE_FOLDER={clone()}", *WITHOUT_LLVM)
        self.assertIn("building only libfusesim", said)
        self.build_stock()
        for suffix in ("", "_static"):
            self.output(folder / f"match{suffix}")
            self.assertGreater(self.simulate(folder / f"simulate{suffix}", "stock"), 0)
        self.check_parent_is_untouched(folder)


class DebianTest(HostTest):
    @classmethod
    def setUpClass(cls):
        run("cpack", cwd=system_build())
        cls.packages = {path.name.split("_")[0]: path
                        for path in (system_build() / "packages").glob("*.deb")}

    def needs(self, name):
        """All that a package depends on, also by way of the project's other packages."""
        field = self.output("dpkg-deb", "--field", self.packages[name], "Depends")
        direct = set(re.findall(r"(?:^|, )([\w.+-]+)", field))
        return direct.union(*(self.needs(other) for other in direct & self.packages.keys()))

    def unpack(self, *names):
        """Unpacks only these and what they depend on."""
        for name in set(names).union(*map(self.needs, names)) & self.packages.keys():
            self.output("dpkg-deb", "--extract", self.packages[name], "root")
        return self.directory / "root/usr"

    def test_the_commands_run_from_their_packages(self):
        self.check_commands(self.unpack("caif", "fusesim") / "bin")

    def test_the_plugin_runs_from_its_package(self):
        self.check_plugin(self.unpack("caif-plugin", "fusesim"))

    def test_hosts_build_from_the_development_packages(self):
        prefix = self.unpack("libcaif-dev", "libfusesim-dev")
        self.check_pkg_config(prefix)
        self.check_find_package(prefix)

    def test_the_simulator_and_the_scheduler_need_no_llvm(self):
        for name in ("fusesim", "libfusesim-dev", "libcaif-machine-dev"):
            self.assertIn("libc6", self.needs(name))
            self.assertNotRegex(" ".join(self.needs(name)), r"llvm|clang|stdc\+\+")
        self.assertLessEqual({"libinih1", "libjansson4"}, self.needs("fusesim"))

    def test_the_compiler_depends_on_its_toolchain(self):
        self.assertLessEqual({f"clang-{LLVM_MAJOR}", f"lld-{LLVM_MAJOR}", f"libllvm{LLVM_MAJOR}",
                              "g++-riscv64-linux-gnu", "libc6-dev-riscv64-cross"},
                             self.needs("caif"))

    def test_each_library_triggers_ldconfig_and_declares_its_soname(self):
        for name in ("libcaif1", "libcaif-hosted1", "libcaif-machine1", "libfusesim1"):
            self.assertRegex(self.output("dpkg-deb", "--info", self.packages[name], "shlibs"),
                             rf"^{name[:-1]} 1 {name} \(>= ")
            self.assertEqual(self.output("dpkg-deb", "--info", self.packages[name], "triggers"),
                             "activate-noawait ldconfig\n")

    def test_each_installed_file_is_in_exactly_one_package(self):
        self.succeed("cmake", "--install", system_build(),
                     env={**self.environment, "DESTDIR": str(self.directory / "all")})
        packed = []
        for name, package in self.packages.items():
            self.output("dpkg-deb", "--extract", package, name)
            licences = f"usr/share/doc/{name}/copyright"
            files = files_under(self.directory / name)
            self.assertIn(licences, files)
            packed += [file for file in files if not file.startswith(licences)]
        self.assertCountEqual(packed, files_under(self.directory / "all"))


def files_under(folder):
    return [str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()]
