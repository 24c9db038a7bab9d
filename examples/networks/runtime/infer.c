/* Runs each network once, from raw tensors on stdin to raw tensors on stdout. */
#include "network.h"

#include <stdio.h>

static void write_output(const void *data, size_t size_bytes)
{
    if (fwrite(data, 1, size_bytes, stdout) != size_bytes || fflush(stdout) != 0) {
        fail("cannot write the output");
    }
}

int main(void)
{
    for (size_t i = 0; i < network_count; i++) {
        run_network(&networks[i], read_inputs(&networks[i]), write_output);
    }

    if (getchar() != EOF) {
        fail("the input is too long");
    }
    return 0;
}
