target_sources(fusesim_objects PRIVATE
    elf_file.c
    faults.c
    guest.c
    loader.c
    memory.c
    modules.c
    process.c
    regions.c
    symbols.c
    hart/atomic.c
    hart/bits.c
    hart/code.c
    hart/control.c
    hart/float_exact.c
    hart/float_simple.c
    hart/hart.c
    hart/host_float.c
    hart/integer.c
    hart/load_store.c
    hart/real.c
    hart/system.c
    linux/calls.c
    linux/clocks.c
    linux/descriptors.c
    linux/entries.c
    linux/files.c
    linux/identity.c
    linux/limits.c
    linux/mappings.c
    linux/mounts.c
    linux/paths.c
    linux/processor.c
    linux/signals.c
    linux/transfers.c)

# The guest reads the flags that these operations raise, so none may be fused, moved or dropped.
set_source_files_properties(hart/host_float.c TARGET_DIRECTORY fusesim_objects
    PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-ftrapping-math;-fno-math-errno")

# The default sysroot is the folder whose lib/ holds the cross toolchain's dynamic linker.
set(sysroot /usr/riscv64-linux-gnu)
find_program(CAIF_CROSS_CC riscv64-linux-gnu-gcc)
if(CAIF_CROSS_CC)
    execute_process(COMMAND ${CAIF_CROSS_CC} -print-file-name=ld-linux-riscv64-lp64d.so.1
        OUTPUT_VARIABLE interpreter OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${interpreter}")
        get_filename_component(libraries "${interpreter}" DIRECTORY)
        get_filename_component(sysroot "${libraries}/.." REALPATH)
    endif()
endif()
set(CAIF_GUEST_SYSROOT "${sysroot}" CACHE PATH "Where guests find shared libraries by default")
set_source_files_properties(../api/guest.c TARGET_DIRECTORY fusesim_objects
    PROPERTIES COMPILE_DEFINITIONS DEFAULT_SYSROOT="${CAIF_GUEST_SYSROOT}")
