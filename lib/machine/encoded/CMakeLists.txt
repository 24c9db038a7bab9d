target_sources(caif_machine_objects PRIVATE
    listing.c
    rearrange.c)
