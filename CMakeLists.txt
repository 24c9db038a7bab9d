cmake_minimum_required(VERSION 3.21)

set(parent_version "${CMAKE_PROJECT_VERSION}")
project(caif VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Compiler-assisted instruction fusion for RISC-V")
# CMake gives a parent without a version that of its first subproject.
if(NOT PROJECT_IS_TOP_LEVEL AND parent_version STREQUAL "")
    foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
        unset(CMAKE_PROJECT_VERSION${part} CACHE)
    endforeach()
endif()

find_package(PkgConfig REQUIRED)
include(lib/llvm.cmake)
include(lib/cmake/options.cmake)
include(lib/cmake/flags.cmake)
include(lib/library.cmake)
if(CAIF_INSTALL)
    include(GNUInstallDirs)
endif()

add_subdirectory(lib)
add_subdirectory(sim)
add_subdirectory(bindings)
add_subdirectory(examples)

if(CAIF_INSTALL)
    include(lib/cmake/install.cmake)
endif()

if(CAIF_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
