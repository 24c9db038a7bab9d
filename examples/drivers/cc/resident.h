/*
 * Loading LLVM takes longer than compiling a small file, and a file has five stages that need it.
 * So the driver lives inside a clang process, and each stage is a call to that clang.
 *
 * launcher.c, which has no LLVM, replaces itself with clang and has the loader add the driver, as
 * the first item of LD_PRELOAD. resident.c then gets control in place of clang's main function.
 */
#ifndef CC_RESIDENT_H
#define CC_RESIDENT_H

/* The driver's file goes by its descriptor, since LD_PRELOAD cannot quote a path. */
#define RESIDENT_PREFIX "/proc/self/fd/"

/* Should the loader fail to add the driver, clang refuses this word instead of working alone. */
#define RESIDENT_MARK "--needs-the-caif-driver"

/* The launcher's words, which come between the program's name and the user's arguments. */
enum {
    RESIDENT_WORD_MARK = 1,
    RESIDENT_WORD_NAME,
    RESIDENT_WORD_CLANG,
    RESIDENT_WORD_COUNT,
};

#endif
