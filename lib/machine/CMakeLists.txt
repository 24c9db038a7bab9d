target_sources(caif_machine_objects PRIVATE routine.c)

add_subdirectory(check)
add_subdirectory(encoded)
add_subdirectory(schedule)
add_subdirectory(text)
