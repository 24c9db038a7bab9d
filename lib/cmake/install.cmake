# What `cmake --install` puts where. Nothing installed names the prefix, so the prefix may be moved.
#
# Each component is also a Debian package; debian.cmake reads the list `caif_libraries`.
include(${CMAKE_CURRENT_LIST_DIR}/run_paths.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/discovery.cmake)

set(private_folder ${CMAKE_INSTALL_LIBDIR}/caif)
set(data_folder ${CMAKE_INSTALL_DATADIR}/caif)

# caif_install_library(NAME PACKAGE name DESCRIPTION text [arguments of caif_install_pkg_config])
function(caif_install_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "PACKAGE;DESCRIPTION" "")
    install(TARGETS ${name} ${name}_static EXPORT ${name}
        LIBRARY COMPONENT lib${name} NAMELINK_COMPONENT lib${name}-dev
        ARCHIVE COMPONENT lib${name}-dev
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE ${library_PACKAGE}:: FILE ${name}-library.cmake
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${library_PACKAGE} COMPONENT lib${name}-dev)
    caif_install_pkg_config(${name} "${library_DESCRIPTION}" ${library_UNPARSED_ARGUMENTS})

    set(caif_libraries ${caif_libraries} ${name} PARENT_SCOPE)
    set(caif_description_of_${name} "${library_DESCRIPTION}" PARENT_SCOPE)
endfunction()

function(caif_install_command target component)
    if(TARGET ${target})
        caif_set_run_path(${target} ${CMAKE_INSTALL_FULL_BINDIR} ../lib)
        install(TARGETS ${target} COMPONENT ${component})
    endif()
endfunction()

# What caif-cc and caif-c++ start. They find it by its path from their own folder.
function(caif_install_driver)
    file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/caif)
    foreach(launcher caif-cc caif-c++)
        target_compile_definitions(${launcher} PRIVATE INSTALLED_DRIVER_FOLDER="${way}")
    endforeach()

    foreach(driver caif_driver_program caif_driver_resident)
        if(TARGET ${driver})
            caif_set_run_path(${driver} ${CMAKE_INSTALL_FULL_LIBDIR}/caif ..)
            install(TARGETS ${driver} DESTINATION ${private_folder} COMPONENT commands)
        endif()
    endforeach()

    install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/caif-llvm-ar
                  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/caif-llvm-ranlib
            TYPE BIN COMPONENT commands)
endfunction()

# Libraries. Every form of libcaif shares the headers and the CMake package of the smallest.
set(caif_libraries "")
caif_install_library(fusesim PACKAGE fusesim
    DESCRIPTION "Cycle-level RISC-V simulator with instruction fusion"
    STATIC_FLAGS ${CAIF_INIH_LDFLAGS} -lm)
caif_install_library(caif-machine PACKAGE caif
    DESCRIPTION "Scheduler of RISC-V machine code for instruction fusion")
if(CAIF_HAS_LIBCAIF)
    caif_set_run_path(caif)
    caif_install_library(caif PACKAGE caif DESCRIPTION "${PROJECT_DESCRIPTION}"
        WITH_LLVM STATIC_FLAGS -lstdc++ -lm)
endif()
if(TARGET caif-hosted)
    caif_install_library(caif-hosted PACKAGE caif
        DESCRIPTION "Instruction fusion for RISC-V, for hosts with their own LLVM"
        STATIC_FLAGS -lstdc++ -lm -ldl)
endif()

install(DIRECTORY include/fusesim TYPE INCLUDE COMPONENT libfusesim-dev)
install(DIRECTORY include/caif TYPE INCLUDE COMPONENT libcaif-machine-dev)
caif_install_cmake_package(fusesim libfusesim-dev)
caif_install_cmake_package(caif libcaif-machine-dev)

# Commands and the plugin.
caif_install_command(fusesim_command simulator)
foreach(command caif_command caif-cc caif-c++ caif-wrap)
    caif_install_command(${command} commands)
endforeach()
if(TARGET caif-cc)
    caif_install_driver()
endif()
if(TARGET caif-plugin)
    caif_set_run_path(caif-plugin)
    install(TARGETS caif-plugin DESTINATION ${private_folder} COMPONENT plugin)
endif()

# The libraries have these built in. The files are there to be read, copied and changed.
install(DIRECTORY lib/rules/sets/ DESTINATION ${data_folder}/rules COMPONENT data)
install(FILES lib/speculate/hints/default.model DESTINATION ${data_folder}/models COMPONENT data)
install(FILES lib/ise/lift/default.components DESTINATION ${data_folder}/components COMPONENT data)

# Licences. libcaif holds a copy of CaDiCaL, so the notice of that very copy goes with it.
install(FILES LICENSE TYPE DOC COMPONENT data)
if(CAIF_HAS_LIBCAIF)
    find_file(CAIF_CADICAL_NOTICE NAMES copyright LICENSE NO_DEFAULT_PATH
        PATHS ${CAIF_CADICAL_INCLUDE_DIR}/../share/doc/libcadical-dev
              ${CAIF_CADICAL_INCLUDE_DIR}/../share/licenses/cadical ${CAIF_CADICAL_INCLUDE_DIR}/..
        DOC "CaDiCaL's copyright and licence")
    if(CAIF_CADICAL_NOTICE)
        install(FILES ${CAIF_CADICAL_NOTICE} TYPE DOC RENAME LICENSE.cadical COMPONENT data)
    else()
        message(WARNING "CaDiCaL's licence was not found. Before you distribute libcaif, name the "
                        "file with -DCAIF_CADICAL_NOTICE=FILE.")
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
endif()
