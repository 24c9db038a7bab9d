/*
 * The counters lie in the order in which the profile lists them. No edge is split, since those of
 * a computed goto cannot be: a block that a choice leads to gets a phi, which names the counter of
 * the edge that was taken.
 */
#include "profile/instrument.h"

#include <inttypes.h>
#include <string.h>

#include "ir/edit.h"
#include "ir/walk.h"
#include "profile/outline.h"
#include "profile/runtime.h"
#include "support/vector.h"

struct instrumenter {
    const struct ir_module *ir;
    struct arena arena; /* Running out of memory shows here, and is checked once. */
    VECTOR(struct outline) outlines;
    size_t counter_count;
    size_t most_blocks;

    LLVMBuilderRef builder;
    LLVMValueRef counters;
    LLVMValueRef *edge_phis; /* For each block of the function at hand; NULL if it needs none. */
    size_t next_counter;
};

static void put_function(struct writer *writer, const struct outline *outline)
{
    put(writer, "function ");
    put_quoted(writer, outline->identity.name);
    put(writer, " checksum %016" PRIx64 " blocks %zu", outline->identity.checksum,
        outline->block_count);
    if (*outline->identity.file) {
        put(writer, " file ");
        put_quoted(writer, outline->identity.file);
    }

    for (size_t index = 0; index < outline->block_count; index++) {
        size_t width = outline->blocks[index].width;
        put(writer, "\n  block %zu runs " RUNTIME_COUNT "%s", index, width > 1 ? " edges" : "");
        for (size_t edge = 1; edge < width; edge++) {
            put(writer, " " RUNTIME_COUNT);
        }
    }
    put(writer, "\n");
}

static void put_template(struct writer *writer, const void *subject)
{
    const struct instrumenter *self = subject;
    put(writer, "caif-profile %d\n", FORMAT_VERSION);
    for (size_t index = 0; index < self->outlines.count; index++) {
        put_function(writer, &self->outlines.items[index]);
    }
    put(writer, "end\n");
}

static void add_outline(struct instrumenter *self, const struct outline *outline)
{
    (void)VECTOR_PUSH(&self->arena, &self->outlines, *outline);
    self->most_blocks = max_u64(self->most_blocks, outline->block_count);
    for (size_t index = 0; index < outline->block_count; index++) {
        self->counter_count += outline->blocks[index].width;
    }
}

static void outline_functions(struct instrumenter *self)
{
    FOR_EACH_FUNCTION (function, self->ir->module) {
        struct outline outline;
        if (outline_is_countable(function) && outline_make(&outline, &self->arena, function)) {
            add_outline(self, &outline);
        }
    }
}

static void add_edge_phis(const struct instrumenter *self, const struct outline *outline,
                          const struct outline_block *source)
{
    for (unsigned edge = 0; edge + 1 < source->width; edge++) {
        size_t target = outline_successor(outline, source, edge);
        if (!self->edge_phis[target]) {
            LLVMBasicBlockRef block = outline->blocks[target].block;
            self->edge_phis[target] =
                edit_build_phi(self->builder, block, LLVMTypeOf(self->counters), "");
        }
    }
}

/* A phi has one value for each predecessor, so the first of several edges counts for them all. */
static void name_edge(LLVMValueRef phi, LLVMBasicBlockRef source, LLVMValueRef counter)
{
    unsigned count = LLVMCountIncoming(phi);
    bool is_repeated = count > 0 && LLVMGetIncomingBlock(phi, count - 1) == source;
    edit_add_incoming(phi, is_repeated ? LLVMGetIncomingValue(phi, count - 1) : counter, source);
}

static void name_edges(const struct instrumenter *self, const struct outline *outline,
                       const struct outline_block *source)
{
    size_t spare = self->counter_count;
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(source->terminator); edge++) {
        LLVMValueRef phi = self->edge_phis[outline_successor(outline, source, edge)];
        if (phi) {
            size_t index = source->width > 1 ? self->next_counter + 1 + edge : spare;
            name_edge(phi, source->block, runtime_counter(self->counters, index));
        }
    }
}

static LLVMValueRef first_free_place(LLVMBasicBlockRef block)
{
    LLVMValueRef place = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(place) || LLVMIsALandingPadInst(place) || LLVMIsAFuncletPadInst(place)) {
        place = LLVMGetNextInstruction(place);
    }
    return place;
}

static void instrument_function(struct instrumenter *self, const struct outline *outline)
{
    memset(self->edge_phis, 0, outline->block_count * sizeof *self->edge_phis);
    for (size_t index = 0; index < outline->block_count; index++) {
        add_edge_phis(self, outline, &outline->blocks[index]);
    }

    for (size_t index = 0; index < outline->block_count; index++) {
        const struct outline_block *block = &outline->blocks[index];
        name_edges(self, outline, block);
        LLVMPositionBuilderBefore(self->builder, first_free_place(block->block));
        runtime_build_increment(self->builder, runtime_counter(self->counters, self->next_counter));
        if (self->edge_phis[index]) {
            runtime_build_increment(self->builder, self->edge_phis[index]);
        }
        self->next_counter += block->width;
    }
}

static caif_status instrument(struct instrumenter *self, const char *path, struct diagnostic *error)
{
    outline_functions(self);
    self->edge_phis = ARENA_NEW(&self->arena, LLVMValueRef, self->most_blocks + 1);
    if (self->arena.exhausted) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    if (self->outlines.count == 0) {
        return CAIF_OK;
    }

    struct runtime runtime = {
        .path = path,
        .noun = "profile",
        .put_template = put_template,
        .subject = self,
        .counter_count = self->counter_count,
        .model = self->outlines.items[0].function,
    };
    caif_status status = runtime_add(self->ir->module, &runtime, &self->counters, error);
    if (status != CAIF_OK) {
        return status;
    }

    self->builder = LLVMCreateBuilderInContext(self->ir->context);
    for (size_t index = 0; index < self->outlines.count; index++) {
        instrument_function(self, &self->outlines.items[index]);
    }
    LLVMDisposeBuilder(self->builder);
    return CAIF_OK;
}

caif_status instrument_module(const struct ir_module *ir, const char *path,
                              struct diagnostic *error)
{
    struct instrumenter self = {.ir = ir};
    caif_status status = runtime_check(ir->module, error);
    if (status == CAIF_OK) {
        status = instrument(&self, path, error);
    }
    arena_release(&self.arena);
    return status;
}
