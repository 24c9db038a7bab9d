#include "profile/annotate.h"

#include <string.h>

#include "ir/walk.h"
#include "profile/outline.h"
#include "support/diagnostic.h"

struct annotator {
    const struct ir_module *ir;
    const struct records *records;
    struct warnings *warnings;
    size_t function_count;
    size_t annotated_count;
    size_t unknown_count;
    const char *first_unknown;
};

static void warn(struct warnings *warnings, const struct diagnostic *warning)
{
    const char *copy =
        arena_copy_text(&warnings->arena, warning->message, strlen(warning->message));
    if (copy) {
        (void)VECTOR_PUSH(&warnings->arena, &warnings->messages, copy);
    }
}

static bool has_same_shape(const struct record *record, const struct outline *outline)
{
    bool is_same = record->block_count == outline->block_count;
    for (size_t index = 0; is_same && index < record->block_count; index++) {
        is_same = record->blocks[index].width == outline->blocks[index].width;
    }
    return is_same;
}

static bool write_counts(const struct ir_module *ir, struct arena *arena,
                         const struct outline *outline, const struct record *record)
{
    weights_write_entry_count(ir, outline->function, record->blocks[0].counts[0]);

    bool succeeded = true;
    for (size_t index = 0; succeeded && index < record->block_count; index++) {
        const struct record_block *block = &record->blocks[index];
        if (block->width > 1 && block->counts[0] > 0) {
            succeeded =
                weights_write(ir, arena, outline->blocks[index].terminator, block->counts + 1);
        }
    }
    return succeeded;
}

static bool annotate_function(struct annotator *self, struct arena *arena, LLVMValueRef function)
{
    struct outline outline;
    if (!outline_make(&outline, arena, function)) {
        return false;
    }
    self->function_count++;

    bool is_known;
    const struct record *record = records_find(self->records, &outline.identity, &is_known);
    if (record && has_same_shape(record, &outline)) {
        self->annotated_count++;
        return write_counts(self->ir, arena, &outline, record);
    }

    if (is_known) {
        struct diagnostic warning;
        diagnostic_set(&warning,
                       "the profile is stale for '%s', whose code or compiler options have "
                       "changed; its counts are not used",
                       outline.identity.name);
        warn(self->warnings, &warning);
    } else if (self->unknown_count++ == 0) {
        self->first_unknown = outline.identity.name;
    }
    return true;
}

static void warn_of_unknown_functions(const struct annotator *self)
{
    struct diagnostic warning;
    if (self->unknown_count == self->function_count) {
        diagnostic_set(&warning, "the profile matches no function here, and is not used; it is "
                                 "stale, or this code was not part of the run");
    } else if (self->unknown_count == 1) {
        diagnostic_set(&warning, "the profile is stale: it lacks '%s'", self->first_unknown);
    } else {
        diagnostic_set(&warning, "the profile is stale: it lacks %zu functions, such as '%s'",
                       self->unknown_count, self->first_unknown);
    }
    warn(self->warnings, &warning);
}

bool annotate_module(const struct ir_module *ir, const struct records *records,
                     struct warnings *warnings)
{
    struct summary summary;
    bool succeeded = records_summarize(records, &summary);

    struct annotator self = {.ir = ir, .records = records, .warnings = warnings};
    FOR_EACH_FUNCTION (function, ir->module) {
        struct arena arena = {0};
        succeeded = succeeded &&
                    (!outline_is_countable(function) || annotate_function(&self, &arena, function));
        arena_release(&arena);
    }

    if (self.annotated_count > 0) {
        weights_write_summary(ir, &summary);
    }
    if (self.unknown_count > 0) {
        warn_of_unknown_functions(&self);
    }
    return succeeded && !warnings->arena.exhausted;
}
