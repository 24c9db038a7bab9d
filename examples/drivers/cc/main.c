/* caif-cc and caif-c++, which differ only in the clang that they stand in for. */
#include "cc/build.h"

#include <stdlib.h>

static const char help[] =
    "usage: " COMMAND_NAME " [OPTION...] CLANG_ARG...\n"
    "\n"
    "Clang for RISC-V, with instructions arranged so that the core fuses them. CAIF works from\n"
    "-O1 up. Unless told otherwise, it compiles for riscv64-linux-gnu and rv64gc, and links\n"
    "statically with lld.\n"
    "\n"
    "  -fcaif=LEVEL            off for plain clang, or paper (default: the best there is)\n"
    "  -fcaif-rules=NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"
    "  -fcaif-no-volatile      let the scheduler reorder even volatile and relaxed accesses\n"
    "  -fcaif-no-schedule      leave the back end's code as it is\n"
    "  -fcaif-remarks=FILE     write each pair made or missed in the IR, as YAML\n"
    "  -fcaif-set=NAME=VALUE   set any option that 'caif options' lists\n"
    "\n"
    "For everything else, see " CLANG_PATH " --help.\n"
    "\n"
    "Example: " COMMAND_NAME " -O3 -fcaif-remarks=kernel.yaml kernel.c -o kernel\n";

static bool serve(struct request *request)
{
    if (request->help) {
        fputs(help, stdout);
        return output_flush_stdout();
    }

    /* Clang's version follows ours, because build systems look for it. */
    if (request->version) {
        printf(COMMAND_NAME " %s\n", caif_version());
        return output_flush_stdout() && build(request);
    }
    return build(request);
}

int main(int count, char **arguments)
{
    (void)count;
    struct request request = {0};
    bool done = request_parse(&request, CLANG_PATH, arguments + 1) && serve(&request);
    request_destroy(&request);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
