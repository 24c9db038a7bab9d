pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_program(CAIF_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(CAIF_CROSS_CC riscv64-linux-gnu-gcc REQUIRED)
find_program(CAIF_CROSS_CXX riscv64-linux-gnu-g++ REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The tables of inputs split long texts over lines on purpose.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-string-concatenation>)

add_library(test_harness STATIC harness/allocation.c harness/files.c harness/main.c
                                harness/random.c)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC PkgConfig::CHECK)

add_library(ir_harness STATIC harness/ir.c)
target_include_directories(ir_harness PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(ir_harness PUBLIC test_harness caif_llvm)

# Its arena, in which each piece is a chunk, takes the place of the library's.
add_library(allocation_harness OBJECT harness/allocators.c ../lib/support/arena.c)
target_compile_definitions(allocation_harness PRIVATE ARENA_SEPARATE_PIECES)
target_include_directories(allocation_harness PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(allocation_harness PUBLIC test_harness)
foreach(function asprintf calloc fclose fopen free malloc realloc)
    target_link_options(allocation_harness INTERFACE LINKER:--wrap=${function})
endforeach()

# caif_add_suites(NAME... [LINK library...]): a Check program for each NAME_test.c in this folder.
function(caif_add_suites)
    cmake_parse_arguments(PARSE_ARGV 0 suite "" "" "LINK")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    foreach(name ${suite_UNPARSED_ARGUMENTS})
        add_executable(${folder}_${name}_test ${name}_test.c)
        target_link_libraries(${folder}_${name}_test PRIVATE test_harness ${suite_LINK})
        add_test(NAME ${folder}/${name} COMMAND ${folder}_${name}_test
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    endforeach()
endfunction()

# caif_add_scripts(NAME...): a unittest run for each NAME_test.py in this folder.
function(caif_add_scripts)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(environment CAIF_BUILD_DIR=${PROJECT_BINARY_DIR} CAIF_LLVM_BINDIR=${CAIF_LLVM_BINDIR}
                    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests PYTHONDONTWRITEBYTECODE=1)
    foreach(name ${ARGN})
        add_test(NAME ${folder}/${name} COMMAND ${CAIF_PYTHON} -m unittest ${name}_test
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file ${folders})
    cmake_path(GET list_file PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
