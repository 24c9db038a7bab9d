target_sources(caif_machine_objects PRIVATE code.c gain.c ranking.c rule_file.c shapes.c)
