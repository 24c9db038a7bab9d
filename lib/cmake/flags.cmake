# How the project's own code is compiled, and where it goes. Nothing here reaches a parent project.
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        if(CAIF_SANITIZE)
            set(CMAKE_BUILD_TYPE Sanitize CACHE STRING "Build type" FORCE)
        else()
            set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
        endif()
    endif()
endif()
# Instrumented code is slow to optimize, and a report needs only lines. At this level GCC knows too
# little about ranges to judge snprintf.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1 -Wno-format-truncation")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Whatever a parent prefers: files reuse private names, and objcopy cannot hide names in bitcode.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
get_directory_property(inherited_options COMPILE_OPTIONS)
string(TOUPPER "CMAKE_C_FLAGS_${CMAKE_BUILD_TYPE}" build_type_flags)
if("${CMAKE_C_FLAGS} ${${build_type_flags}} ${inherited_options}" MATCHES "-flto")
    add_compile_options(-fno-lto)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_compile_definitions(_GNU_SOURCE PROJECT_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(CAIF_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(CAIF_SANITIZE)
    add_compile_options(-fsanitize=${CAIF_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CAIF_SANITIZE})
endif()
if(CAIF_COVERAGE)
    add_compile_options(--coverage -O1 -fprofile-update=atomic) # Some tests have threads.
    add_link_options(--coverage)
endif()
