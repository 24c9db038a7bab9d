add_library(driver_ir STATIC baseline.c module.c pipeline.c)
target_link_libraries(driver_ir PUBLIC driver_common caif)
set_target_properties(driver_ir PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
