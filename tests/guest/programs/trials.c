/* Runs each batch's code on each of its trials, and writes what that leaves behind. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "trial.h"

void run_trial(const struct trial *trial, struct result *result, uintptr_t code);

int main(void)
{
    static struct batch batch;
    static struct result results[TRIALS_PER_BATCH];
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): it tests self-modifying code. */
    char *code = mmap((void *)CODE_ADDRESS, 0x3000, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK(code != MAP_FAILED);
    uint64_t *data = (uint64_t *)(code + (DATA_ADDRESS - CODE_ADDRESS));

    while (read(STDIN_FILENO, &batch, sizeof batch) == sizeof batch) {
        memcpy(code, batch.code, sizeof batch.code);
        __builtin___clear_cache(code, code + sizeof batch.code);
        for (int index = 0; index < TRIALS_PER_BATCH; index++) {
            data[0] = batch.trials[index].operands[2];
            data[1] = ~data[0] * 0x0123456789abcdef;
            run_trial(&batch.trials[index], &results[index], CODE_ADDRESS);
            results[index].memory[0] = data[0];
            results[index].memory[1] = data[1];
        }
        CHECK(write(STDOUT_FILENO, results, sizeof results) == sizeof results);
    }
    return 0;
}
