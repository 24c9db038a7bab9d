caif_add_scripts(command graphs layers operators)
