/* Gathers small records by an index, one assignment each. */
#include "harness.h"

enum {
    RECORDS = 256,
};

struct record {
    long key;
    long weight;
    long first;
    long last;
};

struct record records[RECORDS];
struct record gathered[RECORDS];

KERNEL void gather(int count, int step, const struct record *from, struct record *to)
{
    for (int index = 0; index < count; index++) {
        to[index] = from[(index * step) & (RECORDS - 1)];
    }
}

int main(void)
{
    int count = harness_size(RECORDS);
    for (int index = 0; index < count; index++) {
        records[index] = (struct record){index, index % 5, index / 2, index / 3};
    }
    for (int step = harness_size(500); step > 0; step--) {
        gather(count, step, records, gathered);
    }

    float *output = harness_output(count);
    for (int index = 0; index < count; index++) {
        output[index] = (float)(gathered[index].key + gathered[index].last);
    }
    return harness_report(output, count);
}
