include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib
                    ${CMAKE_CURRENT_SOURCE_DIR})

add_library(fusesim_objects OBJECT)
add_subdirectory(guest)
add_subdirectory(api)

caif_add_library(fusesim OBJECTS shared_objects fusesim_objects LINK m
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/fusesim.map)
