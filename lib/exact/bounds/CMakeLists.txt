target_sources(exact_objects PRIVATE arithmetic.c copies.c matching.c proof.c relaxation.c)
