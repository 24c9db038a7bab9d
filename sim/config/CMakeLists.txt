target_sources(fusesim_objects PRIVATE
    check.c
    core_file.c
    ini_lines.c
    presets.c
    rule_choice.c
    settings.c)
