target_sources(machine_objects PRIVATE
    listing.c
    rearrange.c)
