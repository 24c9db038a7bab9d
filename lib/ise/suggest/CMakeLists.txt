target_sources(machine_objects PRIVATE code.c gain.c ranking.c rule_file.c shapes.c)
