if(CAIF_SANITIZE)
    message(STATUS "CAIF: not building the plugin, since a stock clang cannot load a sanitized one")
    return()
endif()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
    message(NOTICE "CAIF: not building the plugin, which needs a C++ compiler")
    return()
endif()
enable_language(CXX)

get_directory_property(options COMPILE_OPTIONS)
list(REMOVE_ITEM options -Wstrict-prototypes -Wmissing-prototypes) # These are for C alone.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

add_library(caif-plugin MODULE pass.cpp plugin.cpp remarks.cpp)
set_target_properties(caif-plugin PROPERTIES
    PREFIX "" CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/plugin.map)
target_include_directories(caif-plugin SYSTEM PRIVATE ${CAIF_LLVM_INCLUDEDIR})
# Without type information the plugin suits an LLVM that was built either way.
target_compile_options(caif-plugin PRIVATE -fno-rtti -fno-exceptions)
target_link_libraries(caif-plugin PRIVATE caif-hosted_static)
# Lazy binding lets the check of LLVM's version come before the first missing function.
target_link_options(caif-plugin PRIVATE
    LINKER:-z,lazy LINKER:-z,undefs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin.map)
