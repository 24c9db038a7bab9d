target_sources(machine_objects PRIVATE code.c ranking.c rule_file.c shapes.c)
