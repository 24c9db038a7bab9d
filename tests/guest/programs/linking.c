/* A dynamically linked program that opens the library beside it. With an argument, it faults. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "check.h"

extern char _start[]; /* NOLINT(bugprone-reserved-identifier) */

static void *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) {
        abort();
    }
    return function;
}

int main(int count, char **arguments)
{
    CHECK(getauxval(AT_BASE) != 0 && getauxval(AT_BASE) == _r_debug.r_ldbase);
    CHECK(getauxval(AT_ENTRY) == (unsigned long)_start);

    for (int round = 0; round < 2; round++) {
        void *library = dlopen("$ORIGIN/plugin", RTLD_NOW);
        int (*count_calls)(void) = find(library, "plugin_count");
        int (*read_from)(const int *) = find(library, "plugin_read");
        CHECK(count_calls() == 41);
        CHECK(count_calls() == 42);
        if (round == 1 && strcmp(arguments[count - 1], "fault") == 0) {
            printf("%p %p %p", (void *)main, (void *)puts, (void *)read_from);
            fflush(stdout);
            read_from(NULL);
        }
        CHECK(dlclose(library) == 0);
    }
    puts("linked");
    return 0;
}
