#include "ise/scalar/catalogue.h"

#include <limits.h>

enum {
    FIRST_BUCKET_COUNT = 256
};

void occurrence_describe(struct shape *shape, const struct flow_program *program,
                         const struct occurrence *occurrence)
{
    shape_describe(shape, &program->blocks.items[occurrence->block], occurrence->nodes,
                   occurrence->node_count, occurrence->reads_constants);
    shape_hash(shape);
}

static void put_in_bucket(struct catalogue *catalogue, struct pattern *pattern)
{
    struct pattern **bucket = &catalogue->buckets[pattern->hash & (catalogue->bucket_count - 1)];
    pattern->next_in_bucket = *bucket;
    *bucket = pattern;
}

static bool make_room(struct catalogue *catalogue)
{
    if (catalogue->patterns.count < catalogue->bucket_count) {
        return true;
    }

    catalogue->bucket_count = max_u64(4 * catalogue->bucket_count, FIRST_BUCKET_COUNT);
    catalogue->buckets = ARENA_NEW(catalogue->arena, struct pattern *, catalogue->bucket_count);
    for (size_t index = 0; catalogue->buckets && index < catalogue->patterns.count; index++) {
        put_in_bucket(catalogue, catalogue->patterns.items[index]);
    }
    return catalogue->buckets;
}

static bool has_shape(const struct catalogue *catalogue, const struct pattern *pattern,
                      const struct shape *shape)
{
    struct shape model;
    uint8_t images[MOST_VERTICES];
    occurrence_describe(&model, catalogue->program, pattern->model);
    return shape_match(&model, shape, images);
}

/* A new pattern has no model yet. */
static struct pattern *pattern_for(struct catalogue *catalogue, struct shape *shape)
{
    if (!make_room(catalogue)) {
        return NULL;
    }

    uint32_t hash = shape_hash(shape);
    struct pattern *pattern = catalogue->buckets[hash & (catalogue->bucket_count - 1)];
    for (; pattern; pattern = pattern->next_in_bucket) {
        if (pattern->hash == hash && has_shape(catalogue, pattern, shape)) {
            return pattern;
        }
    }

    pattern = ARENA_NEW(catalogue->arena, struct pattern, 1);
    bool is_listed = pattern && VECTOR_PUSH(catalogue->arena, &catalogue->patterns, pattern);
    if (!is_listed) {
        return NULL;
    }
    *pattern = (struct pattern){.area_milliadders = shape->area_milliadders,
                                .hash = hash,
                                .input_count = shape->input_count};
    put_in_bucket(catalogue, pattern);
    return pattern;
}

static bool file_shape(struct catalogue *catalogue, uint32_t block, struct shape *shape,
                       bool reads_constants)
{
    struct pattern *pattern = pattern_for(catalogue, shape);
    if (!pattern) {
        return false;
    }
    catalogue->wired_pattern_count += !reads_constants && !pattern->is_counted;
    pattern->is_counted |= !reads_constants;

    bool saves = shape->software_cycles > shape->latency_cycles;
    if (!saves && pattern->model) {
        return true;
    }

    size_t bytes = offsetof(struct occurrence, nodes) + shape->step_count * sizeof(uint32_t);
    struct occurrence *occurrence = arena_allocate(catalogue->arena, 1, bytes);
    if (!occurrence) {
        return false;
    }
    occurrence->block = block;
    occurrence->node_count = shape->step_count;
    occurrence->reads_constants = reads_constants;
    for (uint32_t step = 0; step < shape->step_count; step++) {
        occurrence->nodes[step] = shape->vertices[step].node;
    }

    pattern->model = pattern->model ? pattern->model : occurrence;
    if (saves) {
        occurrence->saved_cycles = shape->software_cycles - shape->latency_cycles;
        occurrence->next = pattern->occurrences;
        pattern->occurrences = occurrence;
    }
    return true;
}

bool catalogue_add(struct catalogue *catalogue, uint32_t block, const uint32_t *nodes,
                   uint32_t node_count)
{
    const struct flow_block *flow = &catalogue->program->blocks.items[block];
    struct shape shape;
    catalogue->subgraph_count++;
    shape_describe(&shape, flow, nodes, node_count, false);
    if (!file_shape(catalogue, block, &shape, false)) {
        return false;
    }
    if (!shape.has_constants || shape.input_count >= catalogue->limits->read_ports) {
        return true;
    }

    shape_describe(&shape, flow, nodes, node_count, true);
    return shape.input_count > catalogue->limits->read_ports ||
           file_shape(catalogue, block, &shape, true);
}

/* Taking intervals by their ends leaves the most room for others. */
static bool comes_first(const struct occurrence *left, const struct occurrence *right)
{
    if (left->block != right->block) {
        return left->block < right->block;
    }
    uint32_t step = left->node_count - 1;
    while (step > 0 && left->nodes[step] == right->nodes[step]) {
        step--;
    }
    return left->nodes[step] < right->nodes[step];
}

static struct occurrence *merge(struct occurrence *left, struct occurrence *right)
{
    struct occurrence *merged = NULL;
    struct occurrence **tail = &merged;
    while (left && right) {
        struct occurrence **first = comes_first(left, right) ? &left : &right;
        *tail = *first;
        tail = &(*first)->next;
        *first = *tail;
    }
    *tail = left ? left : right;
    return merged;
}

/* Takes up to 2^depth occurrences off the list, and returns them in order. */
static struct occurrence *take_sorted(struct occurrence **list, unsigned depth)
{
    struct occurrence *sorted = *list;
    *list = sorted->next;
    sorted->next = NULL;
    for (unsigned merged = 0; *list && merged < depth; merged++) {
        sorted = merge(sorted, take_sorted(list, merged));
    }
    return sorted;
}

void catalogue_sort(struct catalogue *catalogue)
{
    for (size_t index = 0; index < catalogue->patterns.count; index++) {
        struct pattern *pattern = catalogue->patterns.items[index];
        struct occurrence *list = pattern->occurrences;
        pattern->occurrences = list ? take_sorted(&list, UINT_MAX) : NULL;
    }
}
