caif_add_scripts(operators)
