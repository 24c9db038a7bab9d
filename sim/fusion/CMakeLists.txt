target_sources(fusesim_objects PRIVATE
    ideal_decoder.c
    pair_predictor.c)
