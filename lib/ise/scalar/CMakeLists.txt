target_sources(caif_objects PRIVATE catalogue.c choose.c cover.c discover.c enumerate.c publish.c
                                    match.c shape.c subgraph.c survey.c window.c)
