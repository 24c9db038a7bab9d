if(CAIF_BUILD_COMMANDS)
    add_subdirectory(drivers) # First, since it defines the target `caif_commands`.
endif()

if(CAIF_BUILD_EXAMPLES)
    if(CAIF_BUILD_COMMANDS AND CAIF_HAS_LIBCAIF)
        add_subdirectory(alias_check)
    endif()
    add_subdirectory(embed)
    add_subdirectory(networks)
    add_subdirectory(workloads)
endif()
