# caif_set_run_path(TARGET [INSTALLED_FOLDER WAY_IN_BUILD])
#
# Lets the target find LLVM. With the last two arguments it also finds the project's libraries,
# from wherever it is: from the folder that it is installed in, and by that way in the build folder.
function(caif_set_run_path target)
    set(folders "")
    if(ARGC GREATER 1)
        set(libraries ${CMAKE_INSTALL_FULL_LIBDIR})
        cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY ${ARGV1} OUTPUT_VARIABLE installed_way)
        list(APPEND folders $ORIGIN/${installed_way} $ORIGIN/${ARGV2})
        list(REMOVE_DUPLICATES folders)
    endif()

    if(CAIF_HAS_LIBCAIF AND NOT target MATCHES "fusesim|wrap")
        file(REAL_PATH ${CAIF_LLVM_LIBRARY} llvm_file)
        cmake_path(GET llvm_file PARENT_PATH llvm_folder)
        if(NOT llvm_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            list(APPEND folders ${llvm_folder})
        endif()
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${folders})

    # One path serves both places. To make room for a second, CMake would add empty entries to the
    # first, and the loader takes those to mean the current folder.
    if(NOT CMAKE_SKIP_INSTALL_RPATH AND NOT CMAKE_CONFIGURATION_TYPES)
        set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    endif()
endfunction()
