# Lays the packages out in build/python as a wheel would: sources, declarations and libraries.
# Nothing is compiled, since cffi calls the libraries through their ABI.
option(CAIF_PYTHON_WHEEL "Build the libraries for a wheel; setup.py sets it" OFF)
mark_as_advanced(CAIF_PYTHON_WHEEL)

find_program(CAIF_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND ${CAIF_PYTHON} -c "import cffi" RESULT_VARIABLE lacks_cffi ERROR_QUIET)
if(lacks_cffi AND CAIF_PYTHON_WHEEL)
    message(FATAL_ERROR "Building the wheel needs cffi, which ${CAIF_PYTHON} cannot import")
elseif(lacks_cffi)
    message(WARNING "Python with cffi was not found, so the Python package is not built")
    return()
endif()

# A wheel's libraries are copied from here, to a machine that may lack inih.
if(CAIF_PYTHON_WHEEL)
    find_library(CAIF_INIH_ARCHIVE libinih.a HINTS ${CAIF_INIH_LIBRARY_DIRS})
    if(CAIF_INIH_ARCHIVE)
        set_property(TARGET PkgConfig::CAIF_INIH PROPERTY INTERFACE_LINK_LIBRARIES
                     ${CAIF_INIH_ARCHIVE})
    else()
        message(WARNING "libinih.a was not found, so the wheel will need the system's libinih")
    endif()
endif()

set(packages ${PROJECT_BINARY_DIR}/python)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py py.typed)
list(FILTER sources INCLUDE REGEX "^(_caif_support|caif|fusesim)/")
foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    file(MAKE_DIRECTORY ${packages}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${packages}/${source} SYMBOLIC)
endforeach()

add_custom_target(caif_python ALL)
if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(python)
    add_dependencies(python caif_python)
endif()

# add_package(LIBRARY argument...): the target caif_python_LIBRARY. The arguments go to declare.py.
function(add_package library)
    set(folder ${packages}/${library})
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/${library}/*.h)
    add_custom_command(OUTPUT ${folder}/_declarations.py
        COMMAND ${CAIF_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/declare.py
                --compiler ${CMAKE_C_COMPILER} --output ${folder}/_declarations.py
                -I ${PROJECT_SOURCE_DIR}/include ${ARGN}
        DEPENDS declare.py ${headers} VERBATIM)
    add_custom_target(caif_python_${library}
        COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:${library}>
                ${folder}/lib${library}.so
        DEPENDS ${library} ${folder}/_declarations.py VERBATIM)
    add_dependencies(caif_python caif_python_${library})
endfunction()

add_package(fusesim fusesim/fusesim.h)
if(CAIF_HAS_LIBCAIF)
    add_package(caif -I ${CAIF_LLVM_INCLUDEDIR} caif/caif.h
                llvm-c/Analysis.h llvm-c/BitWriter.h llvm-c/Core.h llvm-c/IRReader.h)
endif()
