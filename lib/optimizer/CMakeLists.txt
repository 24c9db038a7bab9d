target_sources(caif_objects PRIVATE pipeline.c)
