target_sources(fusesim_objects PRIVATE
    branch_predictor.c
    history.c
    tage.c)
