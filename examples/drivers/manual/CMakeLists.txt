# Manual pages and shell completion. They are made by asking the built commands for their help.
find_program(CAIF_PYTHON python3 HINTS /usr/bin)
if(CAIF_PYTHON)
    execute_process(COMMAND ${CAIF_PYTHON} -c "import sys; sys.exit(sys.version_info < (3, 9))"
                    RESULT_VARIABLE is_too_old)
endif()
if(NOT CAIF_PYTHON OR is_too_old OR CMAKE_CROSSCOMPILING)
    message(NOTICE "CAIF: no manual pages or shell completion; they need Python 3.9 and a "
                   "native build")
    return()
endif()

set(programs caif-wrap fusesim_command)
if(CAIF_HAS_LIBCAIF)
    list(PREPEND programs caif_command caif-cc caif-c++)
endif()
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)

set(share ${CMAKE_CURRENT_BINARY_DIR}/share)
file(GLOB sources CONFIGURE_DEPENDS *.py *.sh *.bash *.zsh)
add_custom_command(OUTPUT generated
    COMMAND ${CAIF_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
            --version ${PROJECT_VERSION} --output ${share} ${files}
    COMMAND ${CMAKE_COMMAND} -E touch generated
    DEPENDS ${programs} ${sources} $<TARGET_NAME_IF_EXISTS:caif_driver_program> VERBATIM)
add_custom_target(caif_manual ALL DEPENDS generated)

if(NOT CAIF_INSTALL)
    return()
endif()
include(GNUInstallDirs)

# Each file goes with its command's component.
function(caif_install_generated component pattern)
    install(DIRECTORY ${share}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR} COMPONENT ${component}
            FILES_MATCHING PATTERN ${pattern})
    install(DIRECTORY ${share}/bash-completion ${share}/zsh DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}
            COMPONENT ${component} FILES_MATCHING PATTERN ${pattern} PATTERN _${pattern})
endfunction()

caif_install_generated(commands caif*)
caif_install_generated(simulator fusesim*)
