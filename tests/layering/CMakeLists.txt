caif_add_scripts(includes)
