target_sources(caif_machine_objects PRIVATE settings.c)
