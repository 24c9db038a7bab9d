/* Becomes clang, with the driver inside it. resident.h says why. */
#include "cc/resident.h"
#include "common/message.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool open_driver(int *descriptor)
{
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
        return message_error("cannot read '/proc/self/exe': %s", strerror(errno));
    }

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", dirname(self), DRIVER_PATH);
    *descriptor = open(path, O_RDONLY);
    return *descriptor >= 0 || message_error("cannot read '%s': %s", path, strerror(errno));
}

static bool preload(int descriptor)
{
    const char *others = getenv("LD_PRELOAD");
    char *list;
    if (asprintf(&list, RESIDENT_PREFIX "%d%s%s", descriptor, others ? ":" : "",
                 others ? others : "") < 0) {
        return message_error("out of memory");
    }

    bool done = setenv("LD_PRELOAD", list, 1) == 0 || message_error("out of memory");
    free(list);
    return done;
}

/* Returns only if it fails. */
static void become_clang(size_t count, char **arguments)
{
    char **words = calloc(RESIDENT_WORD_COUNT + count, sizeof *words);
    if (!words) {
        message_error("out of memory");
        return;
    }

    words[0] = arguments[0];
    words[RESIDENT_WORD_MARK] = RESIDENT_MARK;
    words[RESIDENT_WORD_NAME] = COMMAND_NAME;
    words[RESIDENT_WORD_CLANG] = CLANG_PATH;
    memcpy(words + RESIDENT_WORD_COUNT, arguments + 1, count * sizeof *words);
    execv(CLANG_PATH, words);

    message_error("cannot run '%s': %s", CLANG_PATH, strerror(errno));
    free(words);
}

int main(int count, char **arguments)
{
    int descriptor = -1;
    if (open_driver(&descriptor) && preload(descriptor)) {
        become_clang((size_t)count, arguments);
    }
    return EXIT_FAILURE;
}
