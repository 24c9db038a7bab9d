caif_add_scripts(exports headers stored_run)
caif_add_suites(inputs samples LINK ir_harness caif fusesim)

set(program ${CMAKE_CURRENT_BINARY_DIR}/missed_pair)
add_custom_command(OUTPUT ${program}
    COMMAND ${CAIF_CROSS_CC} -nostdlib -static -o ${program}
            ${CMAKE_CURRENT_SOURCE_DIR}/missed_pair.s
    DEPENDS missed_pair.s VERBATIM)

foreach(library caif fusesim)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${library}_calls_test.c)
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/${library}/*.h)
    add_custom_command(OUTPUT ${source}
        COMMAND ${CAIF_PYTHON} -B -m api.generate_calls ${library} ${source}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests
        DEPENDS generate_calls.py ../abi/surface.py ${headers} VERBATIM)
    add_executable(api_${library}_calls_test ${source})
    # Optimising hundreds of calls would take longer than running them.
    target_compile_options(api_${library}_calls_test PRIVATE -O0)
    target_link_libraries(api_${library}_calls_test PRIVATE test_harness ${library})
    add_test(NAME api/${library}_calls COMMAND api_${library}_calls_test)
endforeach()

target_link_libraries(api_caif_calls_test PRIVATE ir_harness)
target_sources(api_fusesim_calls_test PRIVATE ${program})
target_compile_definitions(api_fusesim_calls_test PRIVATE GUEST_PROGRAM="${program}")
