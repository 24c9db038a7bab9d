/* Chooses one of the two ways in launch.h. It links nothing, so that it starts at once. */
#include "cc/launch.h"
#include "common/message.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The driver's folder, as seen from this program's. */
#define BUILT_DRIVER_FOLDER "../lib/caif"
#ifndef INSTALLED_DRIVER_FOLDER
#define INSTALLED_DRIVER_FOLDER BUILT_DRIVER_FOLDER
#endif

#define DRIVER_PROGRAM "caif-driver"
#define DRIVER_LIBRARY "caif-driver.so"

/* A program names its libraries near its start. */
enum {
    SEARCHED_BYTES = 1 << 20,
};

/* A clang with an LLVM of its own would get a second one with the driver. */
static bool shares_llvm(int clang, size_t size)
{
    size = size < SEARCHED_BYTES ? size : SEARCHED_BYTES;
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, clang, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    bool is_named = memmem(start, size, LLVM_SONAME, sizeof LLVM_SONAME) != NULL;
    munmap(start, size);
    return is_named;
}

static bool clang_can_host(void)
{
    int clang = open(CLANG_PATH, O_RDONLY);
    if (clang < 0) {
        return false;
    }

    /* The loader preloads nothing into a program with privileges. */
    struct stat file;
    bool can_host = !getauxval(AT_SECURE) && fstat(clang, &file) == 0 &&
                    !(file.st_mode & (S_ISUID | S_ISGID)) &&
                    shares_llvm(clang, (size_t)file.st_size);
    close(clang);
    return can_host;
}

/* It is not without /proc, or from a file system that runs no code. */
static bool is_loadable(const char *name)
{
    int descriptor = open(name, O_RDONLY);
    if (descriptor < 0) {
        return false;
    }
    void *page = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return page != MAP_FAILED && munmap(page, 1) == 0;
}

static bool preload(const char *name)
{
    const char *others = getenv("LD_PRELOAD");
    char *list;
    if (asprintf(&list, "%s%s%s", name, others ? ":" : "", others ? others : "") < 0) {
        return false;
    }
    bool done = setenv("LD_PRELOAD", list, 1) == 0;
    free(list);
    return done;
}

/* Arranges for the next program to load the driver. */
static bool prepare_residence(const char *folder)
{
    const char *refusal = getenv("CAIF_PROCESSES");
    if ((refusal && *refusal && strcmp(refusal, "0") != 0) || !clang_can_host()) {
        return false;
    }
    int descriptor = open(folder, O_PATH | O_DIRECTORY);
    if (descriptor < 0) {
        return false;
    }

    char name[NAME_MAX];
    snprintf(name, sizeof name, LAUNCH_PRELOAD_PREFIX "%d/" DRIVER_LIBRARY, descriptor);
    bool is_prepared = is_loadable(name) && preload(name);
    if (!is_prepared) {
        close(descriptor);
    }
    return is_prepared;
}

/* Returns only if it fails. */
static void become(const char *program, char *driver, size_t count, char **arguments)
{
    char **words = calloc(LAUNCH_WORD_COUNT + count, sizeof *words);
    if (!words) {
        message_error("out of memory");
        return;
    }

    words[0] = arguments[0];
    words[LAUNCH_WORD_MARK] = LAUNCH_MARK;
    words[LAUNCH_WORD_NAME] = COMMAND_NAME;
    words[LAUNCH_WORD_CLANG] = CLANG_PATH;
    words[LAUNCH_WORD_DRIVER] = driver;
    memcpy(words + LAUNCH_WORD_COUNT, arguments + 1, count * sizeof *words);
    execv(program, words);

    message_error("cannot run '%s': %s", program, strerror(errno));
    free(words);
}

static void find_driver_folder(const char *own_folder, char folder[static PATH_MAX])
{
    snprintf(folder, PATH_MAX, "%s/" INSTALLED_DRIVER_FOLDER, own_folder);
    if (access(folder, F_OK) != 0) {
        snprintf(folder, PATH_MAX, "%s/" BUILT_DRIVER_FOLDER, own_folder);
    }
}

int main(int count, char **arguments)
{
    char self[PATH_MAX];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the path as a number. */
    if (!realpath("/proc/self/exe", self) && !realpath((char *)getauxval(AT_EXECFN), self)) {
        message_error("cannot find this program's folder: %s", strerror(errno));
        return EXIT_FAILURE;
    }

    char folder[PATH_MAX];
    find_driver_folder(dirname(self), folder);

    char program[sizeof folder + sizeof DRIVER_PROGRAM];
    char library[sizeof folder + sizeof DRIVER_LIBRARY];
    snprintf(program, sizeof program, "%s/" DRIVER_PROGRAM, folder);
    snprintf(library, sizeof library, "%s/" DRIVER_LIBRARY, folder);

    if (prepare_residence(folder)) {
        become(CLANG_PATH, library, (size_t)count, arguments);
    } else {
        become(program, program, (size_t)count, arguments);
    }
    return EXIT_FAILURE;
}
