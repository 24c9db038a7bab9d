# Builds every command and nothing else. Each driver adds itself with add_dependencies.
add_custom_target(caif_commands)
if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(commands)
    add_dependencies(commands caif_commands)
endif()

set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(common)
add_subdirectory(jobs)
if(CAIF_HAS_LIBCAIF)
    add_subdirectory(ir)
    add_subdirectory(caif)
    add_subdirectory(cc)
endif()
add_subdirectory(wrap)
add_subdirectory(sim)
add_subdirectory(manual)
