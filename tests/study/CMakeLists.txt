caif_add_scripts(debian own_programs programs)
