target_sources(caif_objects PRIVATE candidates.c circuits.c dependences.c digraph.c discover.c
                                    gains.c legalize.c losses.c tangles.c)
