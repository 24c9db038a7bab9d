caif_add_suites(sat LINK caif-exact_internal)
