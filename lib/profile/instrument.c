/*
 * The counters lie in the order in which the profile lists them. No edge is split, since those of
 * a computed goto cannot be: a block that a choice leads to gets a phi, which names the counter of
 * the edge that was taken.
 */
#include "profile/instrument.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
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
    VECTOR(char) text;
    size_t counter_count;
    size_t most_blocks;

    LLVMBuilderRef builder;
    LLVMValueRef counters;
    LLVMValueRef *edge_phis; /* For each block of the function at hand; NULL if it needs none. */
    size_t next_counter;
};

/* For our own words, which are short. */
PRINTF_FORMAT(2, 3) static void print(struct instrumenter *self, const char *format, ...)
{
    char words[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);

    for (const char *letter = words; *letter && !self->arena.exhausted; letter++) {
        (void)VECTOR_PUSH(&self->arena, &self->text, *letter);
    }
}

static void print_quoted(struct instrumenter *self, const char *text)
{
    print(self, "\"");
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        bool is_plain = *letter >= ' ' && *letter <= '~' && *letter != '"' && *letter != '\\';
        print(self, is_plain ? "%c" : "\\%02x", *letter);
    }
    print(self, "\"");
}

/* Ends the text so far, and starts another. NULL if memory has run out. */
static const char *take_text(struct instrumenter *self)
{
    const char *text = VECTOR_PUSH(&self->arena, &self->text, '\0') ? self->text.items : NULL;
    memset(&self->text, 0, sizeof self->text);
    return text;
}

static void print_function(struct instrumenter *self, const struct outline *outline)
{
    print(self, "function ");
    print_quoted(self, outline->identity.name);
    print(self, " checksum %016" PRIx64 " blocks %zu", outline->identity.checksum,
          outline->block_count);
    if (*outline->identity.file) {
        print(self, " file ");
        print_quoted(self, outline->identity.file);
    }

    for (size_t index = 0; index < outline->block_count; index++) {
        size_t width = outline->blocks[index].width;
        print(self, "\n  block %zu runs " RUNTIME_COUNT "%s", index, width > 1 ? " edges" : "");
        for (size_t edge = 1; edge < width; edge++) {
            print(self, " " RUNTIME_COUNT);
        }
        self->counter_count += width;
    }
    print(self, "\n");
}

static const char *make_template(struct instrumenter *self)
{
    print(self, "caif-profile %d\n", FORMAT_VERSION);
    for (size_t index = 0; index < self->outlines.count; index++) {
        print_function(self, &self->outlines.items[index]);
    }
    print(self, "end\n");
    return take_text(self);
}

static const char *make_complaint(struct instrumenter *self, const char *path)
{
    print(self, "caif: cannot write the profile ");
    print_quoted(self, path);
    print(self, "; under fusesim, its folder may need --folder\n");
    return take_text(self);
}

static void outline_functions(struct instrumenter *self)
{
    FOR_EACH_FUNCTION (function, self->ir->module) {
        struct outline outline;
        if (outline_is_countable(function) && outline_make(&outline, &self->arena, function)) {
            (void)VECTOR_PUSH(&self->arena, &self->outlines, outline);
            self->most_blocks = max_u64(self->most_blocks, outline.block_count);
        }
    }
}

static LLVMValueRef counter_at(const struct instrumenter *self, size_t index)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(self->ir->context);
    LLVMValueRef offset = LLVMConstInt(word, index, false);
    return LLVMConstInBoundsGEP2(word, self->counters, &offset, 1);
}

static void build_increment(const struct instrumenter *self, LLVMValueRef counter)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(self->ir->context);
    LLVMValueRef count = LLVMBuildLoad2(self->builder, word, counter, "");
    LLVMBuildStore(self->builder,
                   LLVMBuildAdd(self->builder, count, LLVMConstInt(word, 1, false), ""), counter);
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
            name_edge(phi, source->block, counter_at(self, index));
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
        build_increment(self, counter_at(self, self->next_counter));
        if (self->edge_phis[index]) {
            build_increment(self, self->edge_phis[index]);
        }
        self->next_counter += block->width;
    }

    /* It writes memory now, whatever it did before. */
    LLVMRemoveEnumAttributeAtIndex(outline->function, LLVMAttributeFunctionIndex,
                                   self->ir->attribute_kinds[ATTRIBUTE_MEMORY]);
}

static caif_status instrument(struct instrumenter *self, const char *path, struct diagnostic *error)
{
    outline_functions(self);
    struct runtime runtime = {.path = path, .template = make_template(self)};
    runtime.complaint = make_complaint(self, path);
    self->edge_phis = ARENA_NEW(&self->arena, LLVMValueRef, self->most_blocks + 1);
    if (self->arena.exhausted) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    if (self->outlines.count == 0) {
        return CAIF_OK;
    }

    runtime.counter_count = self->counter_count;
    runtime.model = self->outlines.items[0].function;
    self->counters = runtime_add(self->ir->module, &runtime);
    if (!self->counters) {
        return FAIL(error, CAIF_ERROR_REFUSED, "LLVM cannot link the profile's writer in");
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
    const char *triple = LLVMGetTarget(ir->module);
    if (strncmp(triple, "riscv64", strlen("riscv64")) != 0 || !strstr(triple, "linux")) {
        return FAIL(error, CAIF_ERROR_REFUSED,
                    "only programs for RV64 Linux can write a profile, and the target is '%s'",
                    triple);
    }
    if (runtime_is_present(ir->module)) {
        return FAIL(error, CAIF_ERROR_STATE, "the module is instrumented already");
    }

    struct instrumenter self = {.ir = ir};
    caif_status status = instrument(&self, path, error);
    arena_release(&self.arena);
    return status;
}
