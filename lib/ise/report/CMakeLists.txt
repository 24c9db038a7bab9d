target_sources(caif_objects PRIVATE datapath.c results.c text.c)
