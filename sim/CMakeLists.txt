include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib
                    ${CMAKE_CURRENT_SOURCE_DIR})

pkg_check_modules(INIH REQUIRED IMPORTED_TARGET GLOBAL inih)

add_library(fusesim_objects OBJECT)
target_link_libraries(fusesim_objects PRIVATE PkgConfig::INIH)
foreach(folder api cache config core fusion guest measure predict report trace)
    add_subdirectory(${folder})
endforeach()

caif_add_library(fusesim OBJECTS shared_objects fusesim_objects stage_objects LINK m PkgConfig::INIH
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/fusesim.map)
