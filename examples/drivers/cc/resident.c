/* Takes the place of clang's main function. launch.h says why. */
#include "cc/driver.h"
#include "cc/inside.h"
#include "cc/launch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int main_function(int count, char **arguments, char **environment);
typedef int start_function(main_function *main, int count, char **arguments, void (*init)(void),
                           void (*fini)(void), void (*loader_fini)(void), void *stack_end);

/* Undoes what the launcher did, so that other programs start as the user meant them to. */
static void leave_no_trace(void)
{
    const char *number = after_prefix(getenv("LD_PRELOAD"), LAUNCH_PRELOAD_PREFIX);
    close((int)strtol(number, NULL, 10));

    const char *others = strchr(number, ':');
    if (others) {
        setenv("LD_PRELOAD", others + 1, 1);
    } else {
        unsetenv("LD_PRELOAD");
    }
}

static int resident_main(int count, char **arguments, char **environment)
{
    (void)count;
    (void)environment;
    leave_no_trace();
    return driver_run(arguments, inside_prepare() ? inside_run : NULL);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the C library dictates this name. */
__attribute__((visibility("default"))) start_function __libc_start_main;

int __libc_start_main(main_function *main, int count, char **arguments, void (*init)(void),
                      void (*fini)(void), void (*loader_fini)(void), void *stack_end)
{
    if (driver_is_launched(count, arguments)) {
        main = resident_main;
    }
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(main, count, arguments, init, fini, loader_fini, stack_end);
}
/* NOLINTEND(bugprone-reserved-identifier) */
