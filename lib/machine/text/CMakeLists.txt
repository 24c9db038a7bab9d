target_sources(machine_objects PRIVATE
    blocks.c
    directives.c
    flow.c
    frame.c
    labels.c
    lexer.c
    liveness.c
    mnemonics.c
    names.c
    operands.c
    reach.c
    read.c
    run.c
    slots.c
    span.c
    symbols.c
    write.c)
