target_sources(caif_objects PRIVATE check.c define.c order.c replace.c step.c)
