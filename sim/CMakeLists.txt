include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib
                    ${CMAKE_CURRENT_SOURCE_DIR})

pkg_check_modules(CAIF_INIH REQUIRED IMPORTED_TARGET GLOBAL inih)

add_library(fusesim_objects OBJECT)
target_link_libraries(fusesim_objects PRIVATE PkgConfig::CAIF_INIH)
foreach(folder api cache config core fusion guest measure predict report trace)
    add_subdirectory(${folder})
endforeach()

caif_add_library(fusesim ALIAS fusesim::fusesim
                 OBJECTS caif_shared_objects fusesim_objects fusesim_stage_objects
                 LINK m
                 PRIVATE_LINK $<BUILD_INTERFACE:PkgConfig::CAIF_INIH> $<INSTALL_INTERFACE:inih>
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/fusesim.map)
