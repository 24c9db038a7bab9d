#include "ir/weights.h"

#include <string.h>

#include "ir/metadata.h"

static const char summary_flag[] = "ProfileSummary";

/* An operand of a metadata node; NULL if `node` is something else or has too few. */
static LLVMValueRef field(LLVMValueRef node, unsigned index)
{
    bool exists = node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node);
    return exists ? LLVMGetOperand(node, index) : NULL;
}

static bool is_named(LLVMValueRef node, const char *name)
{
    LLVMValueRef first = field(node, 0);
    unsigned length = 0;
    const char *text = first ? LLVMGetMDString(first, &length) : NULL;
    return text && length == strlen(name) && memcmp(text, name, length) == 0;
}

static bool read_number(LLVMValueRef node, unsigned index, uint64_t *number)
{
    LLVMValueRef value = field(node, index);
    if (!is_word_constant(value)) {
        return false;
    }
    *number = LLVMConstIntGetZExtValue(value);
    return true;
}

static LLVMMetadataRef make_text(const struct ir_module *ir, const char *text)
{
    return LLVMMDStringInContext2(ir->context, text, strlen(text));
}

static LLVMMetadataRef make_number(const struct ir_module *ir, unsigned bits, uint64_t number)
{
    return LLVMValueAsMetadata(LLVMConstInt(LLVMIntTypeInContext(ir->context, bits), number, 0));
}

static LLVMMetadataRef make_named(const struct ir_module *ir, const char *name,
                                  LLVMMetadataRef value)
{
    return LLVMMDNodeInContext2(ir->context, (LLVMMetadataRef[]){make_text(ir, name), value}, 2);
}

bool weights_read(const struct ir_module *ir, LLVMValueRef terminator, double *weights)
{
    LLVMValueRef node = ir_metadata(ir, terminator, METADATA_PROFILE);
    unsigned count = LLVMGetNumSuccessors(terminator);
    if (!is_named(node, "branch_weights") || LLVMGetMDNodeNumOperands(node) <= count) {
        return false;
    }

    /* A word that tells their origin may stand before the weights. */
    unsigned first = LLVMGetMDNodeNumOperands(node) - count;
    bool has_weight = false;
    for (unsigned edge = 0; edge < count; edge++) {
        uint64_t weight;
        if (!read_number(node, first + edge, &weight)) {
            return false;
        }
        weights[edge] = (double)weight;
        has_weight |= weight > 0;
    }
    return has_weight;
}

bool weights_read_baseline(const struct ir_module *ir, LLVMValueRef branch, double *chance)
{
    const uint64_t denominator = UINT64_C(1) << 31;
    uint64_t numerator;
    if (!read_number(ir_metadata(ir, branch, METADATA_BASELINE), 0, &numerator) ||
        numerator > denominator) {
        return false;
    }
    *chance = (double)numerator / (double)denominator;
    return true;
}

bool weights_write(const struct ir_module *ir, struct arena *arena, LLVMValueRef terminator,
                   const uint64_t *counts)
{
    unsigned count = LLVMGetNumSuccessors(terminator);
    LLVMMetadataRef *fields = ARENA_NEW(arena, LLVMMetadataRef, count + 1);
    if (!fields) {
        return false;
    }

    uint64_t highest = 0;
    for (unsigned edge = 0; edge < count; edge++) {
        highest = max_u64(highest, counts[edge]);
    }

    /* Weights have 32 bits. An edge that was taken keeps some weight. */
    uint64_t divisor = highest / UINT32_MAX + 1;
    fields[0] = make_text(ir, "branch_weights");
    for (unsigned edge = 0; edge < count; edge++) {
        fields[edge + 1] = make_number(ir, 32, max_u64(counts[edge] / divisor, counts[edge] > 0));
    }
    LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, fields, count + 1);
    LLVMSetMetadata(terminator, ir->metadata_kinds[METADATA_PROFILE],
                    LLVMMetadataAsValue(ir->context, node));
    return true;
}

bool weights_read_entry_count(const struct ir_module *ir, LLVMValueRef function, uint64_t *count)
{
    LLVMValueRef node = metadata_of_global(ir, function, METADATA_PROFILE);

    /* A sampled profile gives the highest number to a function that it never saw. */
    return is_named(node, "function_entry_count") && read_number(node, 1, count) &&
           *count != UINT64_MAX;
}

void weights_write_entry_count(const struct ir_module *ir, LLVMValueRef function, uint64_t count)
{
    LLVMMetadataRef number = make_number(ir, 64, min_u64(count, UINT64_MAX - 1));
    LLVMGlobalSetMetadata(function, ir->metadata_kinds[METADATA_PROFILE],
                          make_named(ir, "function_entry_count", number));
}

static LLVMValueRef find_summary(const struct ir_module *ir)
{
    LLVMMetadataRef summary = LLVMGetModuleFlag(ir->module, summary_flag, strlen(summary_flag));
    return summary ? LLVMMetadataAsValue(ir->context, summary) : NULL;
}

static LLVMValueRef find_cutoffs(const struct ir_module *ir)
{
    LLVMValueRef summary = find_summary(ir);
    for (unsigned index = 0; field(summary, index); index++) {
        if (is_named(field(summary, index), "DetailedSummary")) {
            return field(field(summary, index), 1);
        }
    }
    return NULL;
}

bool weights_read_threshold(const struct ir_module *ir, unsigned share, uint64_t *count)
{
    LLVMValueRef cutoffs = find_cutoffs(ir);
    uint64_t covered;
    for (unsigned index = 0; read_number(field(cutoffs, index), 0, &covered); index++) {
        if (covered >= share) {
            return read_number(field(cutoffs, index), 1, count);
        }
    }
    return false;
}

static LLVMMetadataRef make_cutoffs(const struct ir_module *ir, const struct summary *summary)
{
    LLVMMetadataRef cutoffs[COUNT_OF(summary->cutoffs)];
    for (size_t index = 0; index < COUNT_OF(cutoffs); index++) {
        const struct cutoff *cutoff = &summary->cutoffs[index];
        LLVMMetadataRef fields[] = {
            make_number(ir, 32, cutoff->share),
            make_number(ir, 64, cutoff->least_count),
            make_number(ir, 32, min_u64(cutoff->block_count, UINT32_MAX)),
        };
        cutoffs[index] = LLVMMDNodeInContext2(ir->context, fields, COUNT_OF(fields));
    }
    return LLVMMDNodeInContext2(ir->context, cutoffs, COUNT_OF(cutoffs));
}

void weights_write_summary(const struct ir_module *ir, const struct summary *summary)
{
    if (find_summary(ir)) {
        return;
    }

    /* LLVM reads the fields only in this order. */
    LLVMMetadataRef fields[] = {
        make_named(ir, "ProfileFormat", make_text(ir, "InstrProf")),
        make_named(ir, "TotalCount", make_number(ir, 64, summary->total)),
        make_named(ir, "MaxCount", make_number(ir, 64, summary->highest)),
        make_named(ir, "MaxInternalCount", make_number(ir, 64, summary->highest)),
        make_named(ir, "MaxFunctionCount", make_number(ir, 64, summary->highest_entry_count)),
        make_named(ir, "NumCounts", make_number(ir, 64, summary->block_count)),
        make_named(ir, "NumFunctions", make_number(ir, 64, summary->function_count)),
        make_named(ir, "DetailedSummary", make_cutoffs(ir, summary)),
    };
    LLVMAddModuleFlag(ir->module, LLVMModuleFlagBehaviorError, summary_flag, strlen(summary_flag),
                      LLVMMDNodeInContext2(ir->context, fields, COUNT_OF(fields)));
}
