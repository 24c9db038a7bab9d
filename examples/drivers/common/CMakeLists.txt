add_library(caif_driver_common STATIC input.c message.c output.c progress.c temporary.c)
target_include_directories(caif_driver_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)

# Leaves it to each command whether libcaif or libcaif-machine serves it.
add_library(caif_driver_scheduling STATIC scheduling.c)
target_include_directories(caif_driver_scheduling PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(caif_driver_scheduling PUBLIC caif_driver_common)

pkg_check_modules(CAIF_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_library(caif_driver_json STATIC json.c)
target_link_libraries(caif_driver_json PUBLIC caif_driver_common PkgConfig::CAIF_JANSSON)

if(CAIF_HAS_LIBCAIF)
    add_library(caif_driver_solving STATIC solutions.c solving.c)
    target_link_libraries(caif_driver_solving PUBLIC caif_driver_json caif)
endif()
