target_sources(caif_shared_objects PRIVATE
    compressed.c
    decode.c
    disassemble.c
    encode.c
    opcodes.c
    privileged.c)
