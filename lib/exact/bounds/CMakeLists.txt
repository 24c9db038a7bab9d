target_sources(caif_exact_objects PRIVATE
    arithmetic.c copies.c long_block.c matching.c proof.c relaxation.c)
