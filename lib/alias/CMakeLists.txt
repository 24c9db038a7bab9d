target_sources(caif_objects PRIVATE
    alias.c
    capture.c
    module.c
    oracle.c
    origins.c
    scopes.c
    tbaa.c)
add_subdirectory(points)
