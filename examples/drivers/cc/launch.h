/*
 * How caif-cc and caif-c++, which are only launcher.c, start the driver.
 *
 * Loading LLVM takes longer than compiling a small file, and a file has five stages that need it.
 * So where it can, the launcher becomes clang, and has the loader add the driver as the first item
 * of LD_PRELOAD. resident.c then gets control, and each stage is a call to that clang.
 *
 * Anywhere else it becomes the driver's own program, main.c, which starts a process for each stage.
 */
#ifndef CC_LAUNCH_H
#define CC_LAUNCH_H

/*
 * The preloaded file goes by a descriptor, since LD_PRELOAD cannot quote a path. It is that of the
 * file's folder, so that the file's $ORIGIN leads to libcaif.
 */
#define LAUNCH_PRELOAD_PREFIX "/proc/self/fd/"

/* Should the loader fail to add the driver, clang refuses this word instead of working alone. */
#define LAUNCH_MARK "--needs-the-caif-driver"

/* The launcher's words, which come between the program's name and the user's arguments. */
enum {
    LAUNCH_WORD_MARK = 1,
    LAUNCH_WORD_NAME,
    LAUNCH_WORD_CLANG,
    LAUNCH_WORD_DRIVER, /* The file that holds the driver. */
    LAUNCH_WORD_COUNT,
};

#endif
