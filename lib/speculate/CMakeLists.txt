target_sources(caif_objects PRIVATE
    collect.c
    explain.c
    finish.c
    legality.c
    misses.c
    motion.c
    partners.c
    profit.c
    rewrite.c
    route.c)

# Whether a load may move.
add_subdirectory(safety)

# How likely it is to run.
add_subdirectory(odds)

# What the names in a condition say about its branch.
add_subdirectory(hints)
