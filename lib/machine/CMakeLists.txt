target_sources(caif_machine_objects PRIVATE routine.c)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file ${folders})
    cmake_path(GET list_file PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
