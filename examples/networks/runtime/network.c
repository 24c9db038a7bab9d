#include "network.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BUFFER_ALIGNMENT = 64
};

void fail(const char *message)
{
    fprintf(stderr, "network: error: %s\n", message);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t size_bytes)
{
    size_t blocks = size_bytes / BUFFER_ALIGNMENT + 1;
    void *memory = aligned_alloc(BUFFER_ALIGNMENT, blocks * BUFFER_ALIGNMENT);
    if (!memory) {
        fail("out of memory");
    }
    return memory;
}

static size_t descriptor_bytes(const struct layout *layout)
{
    return sizeof(struct memref) + 2 * layout->rank * sizeof(int64_t);
}

static struct memref *read_input(const struct layout *layout)
{
    void *data = allocate(layout->size_bytes);
    if (fread(data, 1, layout->size_bytes, stdin) != layout->size_bytes) {
        fail("the input is too short");
    }

    struct memref *input = allocate(descriptor_bytes(layout));
    *input = (struct memref){.allocated = data, .aligned = data};
    int64_t stride = 1;
    for (size_t axis = layout->rank; axis-- > 0;) {
        input->sizes_and_strides[axis] = layout->shape[axis];
        input->sizes_and_strides[layout->rank + axis] = stride;
        stride *= layout->shape[axis];
    }
    return input;
}

struct memref **read_inputs(const struct network *network)
{
    struct memref **inputs = allocate(network->input_count * sizeof(struct memref *));
    for (size_t i = 0; i < network->input_count; i++) {
        inputs[i] = read_input(&network->inputs[i]);
    }
    return inputs;
}

/* Several outputs may be views of one buffer. */
static void free_each_once(void **buffers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t later = i + 1; later < count; later++) {
            if (buffers[later] == buffers[i]) {
                buffers[later] = NULL;
            }
        }
        free(buffers[i]);
    }
}

void run_network(const struct network *network, struct memref **inputs, output_handler *handler)
{
    size_t results_bytes = 0;
    for (size_t i = 0; i < network->output_count; i++) {
        results_bytes += descriptor_bytes(&network->outputs[i]);
    }
    char *results = allocate(results_bytes);

    network->call(results, inputs);

    void **buffers = allocate(network->output_count * sizeof(void *));
    const char *next = results;
    for (size_t i = 0; i < network->output_count; i++) {
        const struct memref *output = (const struct memref *)next;
        if (handler) {
            handler(output->aligned, network->outputs[i].size_bytes);
        }
        buffers[i] = output->allocated;
        next += descriptor_bytes(&network->outputs[i]);
    }
    free_each_once(buffers, network->output_count);
    free(buffers);
    free(results);
}
