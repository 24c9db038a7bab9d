target_sources(fusesim_objects PRIVATE
    branch_predictor.c
    corrector.c
    history.c
    indirect.c
    loop.c
    tage.c)
