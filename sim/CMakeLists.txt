include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib
                    ${CMAKE_CURRENT_SOURCE_DIR})

add_library(fusesim_objects OBJECT)
foreach(folder api cache config core fusion guest predict report)
    add_subdirectory(${folder})
endforeach()

caif_add_library(fusesim OBJECTS shared_objects fusesim_objects stage_objects LINK m
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/fusesim.map)
