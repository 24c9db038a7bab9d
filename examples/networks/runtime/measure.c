/*
 * Runs one layer with a marked region, and prints a checksum of its outputs.
 *
 *   layer runs N     one whole run as a warm-up, then N in the region
 *   layer slices N   of a sliced layer: one slice as a warm-up, then up to N in the region
 */
#include "network.h"

#include <fusesim/marker.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sliced layer calls these. */
int64_t count_slices(int64_t available);
void begin_slice(int64_t number);
void end_slice(int64_t number);

static int64_t measured_count;
static uint64_t checksum;

int64_t count_slices(int64_t available)
{
    if (measured_count >= available) {
        measured_count = available - 1;
    }
    return measured_count + 1;
}

void begin_slice(int64_t number)
{
    if (number == 1) {
        FUSESIM_REGION_BEGIN();
    }
}

void end_slice(int64_t number)
{
    if (number == measured_count) {
        FUSESIM_REGION_END();
    }
}

/* A polynomial in an odd number, so a change of any one float changes it. */
static void add_to_checksum(const void *data, size_t size_bytes)
{
    const uint32_t *words = data;
    uint64_t sum = checksum;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++) {
        sum = sum * 1000003 + words[i];
    }
    checksum = sum;
}

static void measure_runs(const struct network *layer, struct memref **inputs)
{
    run_network(layer, inputs, NULL);

    FUSESIM_REGION_BEGIN();
    for (int64_t run = 0; run < measured_count; run++) {
        run_network(layer, inputs, NULL);
    }
    FUSESIM_REGION_END();
}

int main(int argc, char **argv)
{
    measured_count = argc == 3 ? strtoll(argv[2], NULL, 10) : 0;
    if (measured_count < 1 || (strcmp(argv[1], "runs") != 0 && strcmp(argv[1], "slices") != 0)) {
        fail("the arguments are 'runs' or 'slices', and a positive number");
    }

    struct memref **inputs = read_inputs(networks);
    if (strcmp(argv[1], "runs") == 0) {
        measure_runs(networks, inputs);
    }
    run_network(networks, inputs, add_to_checksum);

    printf("%016" PRIx64 "\n", checksum);
    return 0;
}
