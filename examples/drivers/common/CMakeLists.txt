add_library(driver_common STATIC input.c message.c output.c progress.c temporary.c)
target_include_directories(driver_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
set_target_properties(driver_common PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Leaves it to each command whether libcaif or libcaif-machine serves it.
add_library(driver_scheduling STATIC scheduling.c)
target_include_directories(driver_scheduling PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(driver_scheduling PUBLIC driver_common)
set_target_properties(driver_scheduling PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_library(driver_json STATIC json.c)
target_link_libraries(driver_json PUBLIC driver_common PkgConfig::JANSSON)
set_target_properties(driver_json PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(driver_solving STATIC solutions.c solving.c)
target_link_libraries(driver_solving PUBLIC driver_json caif)
set_target_properties(driver_solving PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
