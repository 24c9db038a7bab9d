/* Runs each stream of instructions on its state, and writes the state that it leaves. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "stream.h"

void run_stream(void);

int main(void)
{
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): it runs generated code. */
    char *code = mmap((void *)STREAM_CODE, 0x3000, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK(code != MAP_FAILED);
    struct state *state = (struct state *)(code + (STREAM_STATE - STREAM_CODE));

    for (struct stream stream; read(STDIN_FILENO, &stream, sizeof stream) == sizeof stream;) {
        memcpy(code, stream.code, sizeof stream.code);
        __builtin___clear_cache(code, code + sizeof stream.code);
        *state = stream.state;
        run_stream();
        CHECK(write(STDOUT_FILENO, state, sizeof *state) == sizeof *state);
    }
    return 0;
}
