#include "cc/driver.h"

#include "cc/build.h"

#include <stdlib.h>

static const char help[] =
    "usage: %s [OPTION...] CLANG_ARG...\n"
    "\n"
    "Clang for RISC-V, with instructions arranged so that the core fuses them. CAIF works from\n"
    "-O1 up. Unless told otherwise, it compiles for riscv64-linux-gnu and rv64gc, and links\n"
    "statically with lld.\n"
    "\n"
    "  -fcaif=LEVEL            off for plain clang, paper or full (default: the best there is)\n"
    "  -fcaif-rules=NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"
    "  -fcaif-no-volatile      let the scheduler reorder even volatile and relaxed accesses\n"
    "  -fcaif-no-schedule      leave the back end's code as it is\n"
    "  -fcaif-remarks=FILE     write each pair made or missed in the IR, as YAML\n"
    "  -fcaif-set=NAME=VALUE   set any option that 'caif options' lists\n"
    "  -fcaif-profile-generate[=FILE]\n"
    "                          make the program append its block counts to FILE\n"
    "  -fcaif-profile-use[=FILE]\n"
    "                          let those counts guide the build (default: " DEFAULT_PROFILE_PATH
    ")\n"
    "\n"
    "For everything else, see %s --help.\n"
    "\n"
    "Example: %s -O3 -fcaif-remarks=kernel.yaml kernel.c -o kernel\n";

static bool serve(const struct driver *driver, struct request *request)
{
    if (request->help) {
        printf(help, driver->name, driver->clang, driver->name);
        return output_flush_stdout();
    }

    /* Clang's version follows ours, because build systems look for it. */
    if (request->version) {
        printf("%s %s\n", driver->name, caif_version());
        return output_flush_stdout() && build(request, driver->shortcut);
    }
    return build(request, driver->shortcut);
}

int driver_run(const struct driver *driver, char **arguments)
{
    struct request request = {0};
    bool done = request_parse(&request, driver->clang, arguments) && serve(driver, &request);
    request_destroy(&request);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
