# The files by which pkg-config and find_package discover an installed library.
include(CMakePackageConfigHelpers)

set(discovery_folder ${PROJECT_BINARY_DIR}/discovery)

# caif_install_pkg_config(NAME DESCRIPTION [WITH_LLVM] [STATIC_FLAGS flag...])
function(caif_install_pkg_config name description)
    cmake_parse_arguments(PARSE_ARGV 2 library WITH_LLVM "" STATIC_FLAGS)
    list(JOIN library_STATIC_FLAGS " " static_flags)

    set(to_prefix ${CMAKE_INSTALL_PREFIX})
    set(to_libraries ${CMAKE_INSTALL_FULL_LIBDIR})
    set(to_headers ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    cmake_path(RELATIVE_PATH to_prefix BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    cmake_path(RELATIVE_PATH to_libraries BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(RELATIVE_PATH to_headers BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})

    # A host makes the modules that it gives to libcaif, so it needs the same LLVM.
    set(llvm_compile_flags "")
    set(llvm_link_flags "")
    if(library_WITH_LLVM)
        cmake_path(GET CAIF_LLVM_LIBRARY PARENT_PATH llvm_folder)
        caif_query_llvm(llvm_library --link-shared --libs)
        set(llvm_compile_flags " -I\"${CAIF_LLVM_INCLUDEDIR}\"")
        set(llvm_link_flags " -L\"${llvm_folder}\" ${llvm_library}")
    endif()

    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${discovery_folder}/${name}.pc
                   @ONLY)
    install(FILES ${discovery_folder}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
            COMPONENT lib${name}-dev)
endfunction()

function(caif_install_cmake_package name component)
    set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/${name})
    set(stem ${discovery_folder}/${name}-config)
    configure_package_config_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}-config.cmake.in
                                  ${stem}.cmake INSTALL_DESTINATION ${folder})
    write_basic_package_version_file(${stem}-version.cmake COMPATIBILITY SameMajorVersion)
    install(FILES ${stem}.cmake ${stem}-version.cmake DESTINATION ${folder} COMPONENT ${component})
endfunction()
