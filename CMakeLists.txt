cmake_minimum_required(VERSION 3.20)
project(caif VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Compiler-assisted instruction fusion for RISC-V")

option(CAIF_BUILD_TESTS "Build the test suites" ON)
option(CAIF_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(CAIF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    if(CAIF_SANITIZE)
        set(CMAKE_BUILD_TYPE Sanitize CACHE STRING "Build type" FORCE)
    else()
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
endif()
# Instrumented code is slow to optimize, and a report needs only lines. At this level GCC knows too
# little about ranges to judge snprintf.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1 -Wno-format-truncation")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE PROJECT_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(CAIF_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(CAIF_SANITIZE)
    add_compile_options(-fsanitize=${CAIF_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CAIF_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
include(lib/library.cmake)
include(lib/llvm.cmake)

add_subdirectory(lib)
add_subdirectory(sim)
add_subdirectory(bindings)
add_subdirectory(examples)

if(CAIF_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
