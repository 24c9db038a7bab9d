target_sources(caif_objects PRIVATE
    annotate.c
    instrument.c
    outline.c
    reader.c
    records.c
    runtime.c)
