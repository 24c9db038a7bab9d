#include "cc/driver.h"

#include "cc/build.h"
#include "cc/launch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: %s [OPTION...] CLANG_ARG...\n"
    "\n"
    "Clang for RISC-V, with instructions arranged so that the core fuses them. CAIF works from\n"
    "-O1 up. Unless told otherwise, it compiles for riscv64-linux-gnu and rv64gc, and links\n"
    "statically with lld.\n"
    "\n"
    "  -fcaif=LEVEL            off for plain clang, paper or full (default: the best there is)\n"
    "  -fcaif-rules=NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"
    "  -fcaif-exact[=hot|all]  allocate and schedule the hot functions, or all, with a SAT solver\n"
    "  -fcaif-exact-function=NAME\n"
    "                          do that for one function; may be repeated\n"
    "  -fcaif-exact-json=FILE  write each solved function's status, costs and bound\n"
    "  -fcaif-hints=MODEL      guess branches from names: off, default, or a model's file\n"
    "  -fcaif-hints-collect=FILE\n"
    "                          make the program append data for 'caif hints train' to FILE\n"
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

static bool serve(char **words, process_shortcut *shortcut, struct request *request)
{
    const char *name = words[LAUNCH_WORD_NAME];
    if (request->help) {
        printf(help, name, words[LAUNCH_WORD_CLANG], name);
        return output_flush_stdout();
    }

    /* Caches of builds need to know all that the compiler is made of. */
    if (request->dry_run) {
        fprintf(stderr, "CAIF driver: %s\n", words[LAUNCH_WORD_DRIVER]);
    }

    /* Clang's version follows ours, because build systems look for it. */
    if (request->version) {
        printf("%s %s\n", name, caif_version());
        return output_flush_stdout() && build(request, shortcut);
    }
    return build(request, shortcut);
}

bool driver_is_launched(int count, char **words)
{
    return count >= LAUNCH_WORD_COUNT && strcmp(words[LAUNCH_WORD_MARK], LAUNCH_MARK) == 0;
}

/* Or the next file to be opened would get its number, and with it the messages. */
static void occupy_closed_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        if (fcntl(number, F_GETFD) < 0) {
            /* Writing a result to a closed stdout must still fail. */
            (void)open("/dev/null", number == STDERR_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int driver_run(char **words, process_shortcut *shortcut)
{
    occupy_closed_streams();
    output_ignore_signals();
    process_hold_size_signal();

    struct request request = {0};
    bool done = request_parse(&request, words[LAUNCH_WORD_CLANG], words + LAUNCH_WORD_COUNT) &&
                serve(words, shortcut, &request);
    request_destroy(&request);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
