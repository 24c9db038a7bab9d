/* How C calls the functions that the importer lowers. It writes `networks` into table.c. */
#ifndef NETWORK_H
#define NETWORK_H

#include <stddef.h>
#include <stdint.h>

/* MLIR's descriptor of a buffer. It has a size and a stride for each axis. */
struct memref {
    void *allocated;
    void *aligned;
    int64_t offset;
    int64_t sizes_and_strides[];
};

struct layout {
    size_t size_bytes;
    size_t rank;
    const int64_t *shape;
};

struct network {
    /* Allocates the outputs, and stores their descriptors one after another in `results`. */
    void (*call)(void *results, struct memref **inputs);
    size_t input_count;
    const struct layout *inputs;
    size_t output_count;
    const struct layout *outputs;
};

extern const struct network networks[];
extern const size_t network_count;

typedef void output_handler(const void *data, size_t size_bytes);

/* Prints the message and exits. */
_Noreturn void fail(const char *message);

/* Reads the network's inputs from stdin, as raw elements in row-major order. */
struct memref **read_inputs(const struct network *network);

/* Runs the network once. The handler, which may be NULL, sees each output before it is freed. */
void run_network(const struct network *network, struct memref **inputs, output_handler *handler);

#endif
