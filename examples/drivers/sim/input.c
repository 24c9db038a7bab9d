#include "sim/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/input.h"
#include "common/message.h"

/* A pipe that stays silent this long was probably inherited, and may never be closed. */
enum {
    PATIENCE_MILLISECONDS = 200
};

static bool stdin_has_input(void)
{
    struct pollfd stdin_poll = {.fd = STDIN_FILENO, .events = POLLIN};
    return !isatty(STDIN_FILENO) && poll(&stdin_poll, 1, PATIENCE_MILLISECONDS) > 0 &&
           (stdin_poll.revents & POLLIN);
}

static bool copy_all(int from, int to)
{
    struct stat file;
    off_t known_bytes = fstat(from, &file) == 0 ? file.st_size : 0;
    off_t limit_bytes = (off_t)INPUT_LIMIT_MIB << 20;

    char buffer[1 << 16];
    ssize_t length;
    for (off_t total = 0; (length = read(from, buffer, sizeof buffer)) > 0; total += length) {
        if (known_bytes > limit_bytes || total + length > limit_bytes) {
            errno = EFBIG;
            return false;
        }
        if (write(to, buffer, length) != length) {
            return false;
        }
    }
    return length == 0;
}

static bool fill(int copy, const char *path)
{
    if (!path || strcmp(path, "-") == 0) {
        return (!path && !stdin_has_input()) || copy_all(STDIN_FILENO, copy);
    }

    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool copied = copy_all(file, copy);
    int reason = errno;
    close(file);
    errno = reason;
    return copied;
}

int input_capture(const char *path)
{
    int copy = memfd_create("input", MFD_CLOEXEC);
    if (copy >= 0 && fill(copy, path)) {
        return copy;
    }

    const char *name = path ? path : "standard input";
    if (errno == EFBIG) {
        message_error("cannot read %s: it is larger than the limit of %d MiB", name,
                      INPUT_LIMIT_MIB);
    } else {
        message_error("cannot read %s: %s", name, strerror(errno));
    }
    if (copy >= 0) {
        close(copy);
    }
    return -1;
}

bool input_was_complete(const char *path)
{
    int waiting_bytes = 0;
    bool arrived_late = !path && !isatty(STDIN_FILENO) &&
                        ioctl(STDIN_FILENO, FIONREAD, &waiting_bytes) == 0 && waiting_bytes > 0;
    return !arrived_late || message_error("standard input arrived after the programs had started; "
                                          "use '--input -' to wait for it");
}
