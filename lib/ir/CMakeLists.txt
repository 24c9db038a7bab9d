target_sources(caif_objects PRIVATE
    access.c
    module.c
    version.c)
