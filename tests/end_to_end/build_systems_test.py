"""Real make and CMake projects build with the drivers in clang's place."""
from harness.commands import CC, CXX, QEMU, CommandTest
from samples import KERNEL, KERNEL_MAIN

MAKEFILE = """\
CFLAGS = -O2 -g -Wall -Werror -MMD -MP
main: main.o kernel.o
-include main.d kernel.d
"""

CMAKE_PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(sample C CXX ASM)
include(CheckCCompilerFlag)
include(CheckSymbolExists)
check_c_compiler_flag(-Wall KNOWS_WALL)
check_c_compiler_flag(-Wno-such-warning KNOWS_NONSENSE)
check_symbol_exists(puts stdio.h HAS_PUTS)
file(WRITE ${PROJECT_BINARY_DIR}/facts
     "${CMAKE_C_COMPILER_ID} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_SIZEOF_VOID_P} "
     "${CMAKE_C_LIBRARY_ARCHITECTURE} ${KNOWS_WALL},${KNOWS_NONSENSE},${HAS_PUTS}")

add_library(kernel STATIC kernel.c)
target_compile_options(kernel PRIVATE -Werror -fcaif-remarks=kernel.yaml)
add_executable(main main.c extra.cpp start.S)
target_link_libraries(main PRIVATE kernel)
"""

LTO_PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(sample C)
add_library(kernel STATIC kernel.c)
target_compile_options(kernel PRIVATE -fno-inline-functions)
add_executable(main main.c)
target_link_libraries(main PRIVATE kernel -fcaif-remarks=main.yaml -Wl,--undefined=add)
"""


class BuildSystems(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", '#include "kernel.h"\n' + KERNEL)
        self.write("kernel.h", "")
        self.write("main.c", KERNEL_MAIN)
        self.environment.pop("MAKEFLAGS", None)

    def test_make_builds_with_its_own_rules_and_follows_headers(self):
        self.write("Makefile", MAKEFILE)
        self.output("make", "-j2", f'CC="{CC}"')
        self.assertEqual(self.output(QEMU, "main"), "42\n")
        self.succeed("make", "--question")

        commands = self.output("make", "--dry-run", "--what-if=kernel.h")
        self.assertIn("kernel.c", commands)
        self.assertNotIn("main.c", commands)

    def test_cmake_optimises_across_a_library_at_link_time(self):
        self.write("CMakeLists.txt", LTO_PROJECT)
        self.output("cmake", "-B", "out", "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_BUILD_TYPE=Release",
                    f"-DCMAKE_C_COMPILER={CC}", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON")
        self.output("cmake", "--build", "out")
        self.assertEqual(self.output(QEMU, "out/main"), "42\n")
        self.assertRegex(self.read("out/main.yaml"), r"!Passed(.*\n){3,4}Function: +.?add")

    def test_cmake_identifies_probes_and_builds(self):
        self.write("CMakeLists.txt", CMAKE_PROJECT)
        self.write("extra.cpp", '#include <cstdio>\nstatic int early = std::puts("C++");\n')
        self.write("start.S", "nop\n")
        self.output("cmake", "-B", "out dir", "-DCMAKE_SYSTEM_NAME=Linux",
                    "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_C_COMPILER={CC}",
                    f"-DCMAKE_CXX_COMPILER={CXX}")
        self.assertEqual(self.read("out dir/facts"), "Clang Clang 8 riscv64-linux-gnu 1,,1")

        self.output("cmake", "--build", "out dir")
        self.assertEqual(self.output(QEMU, "out dir/main"), "C++\n42\n")
        self.assertIn("--- !Passed", self.read("out dir/kernel.yaml"))
