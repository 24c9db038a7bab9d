# `cpack` makes a Debian package of each component that install.cmake defines.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The CAIF project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_COMPONENTS_ALL "")

# caif_add_package(COMPONENT NAME SECTION DESCRIPTION [OURS package...] [DEPENDS package...]
#                  [RECOMMENDS package...])
#
# OURS are needed at this very version. dpkg-shlibdeps adds the system's libraries to DEPENDS.
function(caif_add_package component name section description)
    cmake_parse_arguments(PARSE_ARGV 4 package "" "" "OURS;DEPENDS;RECOMMENDS")
    list(TRANSFORM package_OURS APPEND " (= ${PROJECT_VERSION})")
    string(JOIN ", " depends ${package_OURS} ${package_DEPENDS})
    string(JOIN ", " recommends ${package_RECOMMENDS})

    string(TOUPPER CPACK_DEBIAN_${component} stem)
    set(${stem}_PACKAGE_NAME ${name} PARENT_SCOPE)
    set(${stem}_PACKAGE_SECTION ${section} PARENT_SCOPE)
    set(${stem}_DESCRIPTION "${description}" PARENT_SCOPE)
    set(${stem}_PACKAGE_DEPENDS "${depends}" PARENT_SCOPE)
    set(${stem}_PACKAGE_RECOMMENDS "${recommends}" PARENT_SCOPE)
    if(section STREQUAL "libs")
        set(${stem}_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/triggers PARENT_SCOPE)
    endif()
    set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)

    # Each package carries the licences, which an install of everything needs only once.
    set(only_here DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/${name} COMPONENT ${component}
                  EXCLUDE_FROM_ALL)
    install(FILES LICENSE RENAME copyright ${only_here})
    if(CAIF_CADICAL_NOTICE AND component MATCHES "^(libcaif(-hosted)?(-dev)?|plugin)$")
        install(FILES ${CAIF_CADICAL_NOTICE} RENAME copyright.cadical ${only_here})
    endif()
endfunction()

set(soname ${PROJECT_VERSION_MAJOR})
string(REGEX MATCH "^[0-9]+" llvm "${CAIF_LLVM_VERSION}")

# What each library's headers and static form need.
set(needs_of_fusesim DEPENDS libinih-dev)
set(needs_of_caif-machine "")
set(needs_of_caif libcaif-machine-dev DEPENDS llvm-${llvm}-dev libstdc++-dev)
set(needs_of_caif-hosted libcaif-machine-dev DEPENDS libstdc++-dev)

foreach(library ${caif_libraries})
    set(description "${caif_description_of_${library}}")
    caif_add_package(lib${library} lib${library}${soname} libs "${description}: shared library.")
    caif_add_package(lib${library}-dev lib${library}-dev libdevel
        "${description}: development files." OURS lib${library}${soname} ${needs_of_${library}})
endforeach()

caif_add_package(data caif-data devel "Rule sets, the hint model and the table of components.")
set(CPACK_DEBIAN_DATA_PACKAGE_ARCHITECTURE all)

if(TARGET fusesim_command)
    caif_add_package(simulator fusesim devel "${caif_description_of_fusesim}: the command."
        OURS libfusesim${soname} RECOMMENDS caif-data libc6-riscv64-cross)
endif()

if(TARGET caif-cc)
    # clang takes the start files and the C++ library for RISC-V from the cross GCC.
    caif_add_package(commands caif devel "The commands caif, caif-cc, caif-c++ and caif-wrap."
        OURS libcaif${soname} libcaif-machine${soname}
        DEPENDS clang-${llvm} lld-${llvm} llvm-${llvm} g++-riscv64-linux-gnu libc6-dev-riscv64-cross
        RECOMMENDS caif-data fusesim qemu-user)
elseif(TARGET caif-wrap)
    caif_add_package(commands caif devel "The command caif-wrap."
        OURS libcaif-machine${soname} RECOMMENDS caif-data gcc-riscv64-linux-gnu)
endif()

if(TARGET caif-plugin)
    caif_add_package(plugin caif-plugin devel "The pass plugin for clang and opt ${llvm}."
        RECOMMENDS clang-${llvm})
endif()

include(CPack)
