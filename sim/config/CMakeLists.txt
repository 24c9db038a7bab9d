target_sources(fusesim_objects PRIVATE
    check.c
    core_file.c
    ini_lines.c
    presets.c
    settings.c)
