add_library(driver_common STATIC message.c output.c temporary.c)
target_include_directories(driver_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
set_target_properties(driver_common PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
