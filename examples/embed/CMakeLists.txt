# These programs build as part of CAIF, or on their own against an installed one:
#
#     cmake -S examples/embed -B out -DCMAKE_PREFIX_PATH=PREFIX && cmake --build out
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.20)
    project(caif_examples LANGUAGES C)
    find_package(caif REQUIRED)
    find_package(fusesim REQUIRED)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 example "" "" "LINK")
    add_executable(example_${name} ${example_UNPARSED_ARGUMENTS})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE ${example_LINK})
endfunction()

# These need no LLVM.
add_example(harness harness.c simulation.c LINK fusesim::fusesim)
add_example(block block.c LINK caif::machine)
add_example(reschedule reschedule.c LINK caif::machine_static)

# caif::caif brings the headers and the library of the LLVM that it was built for.
if(TARGET caif::caif)
    foreach(analysis pairs alias hoist plan)
        add_example(${analysis} ${analysis}.c module.c LINK caif::caif)
    endforeach()

    set(toy toy/language.c toy/pipeline.c)
    add_example(toy-compiler toy/compiler.c ${toy} LINK caif::caif)
    add_example(toy-jit toy/jit.c toy/device.c simulation.c ${toy} LINK caif::caif fusesim::fusesim)
endif()
