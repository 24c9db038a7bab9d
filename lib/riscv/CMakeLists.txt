target_sources(shared_objects PRIVATE
    compressed.c
    decode.c
    disassemble.c
    opcodes.c
    privileged.c)
