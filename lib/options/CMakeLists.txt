target_sources(machine_objects PRIVATE settings.c)
