/* Tries each kind of proof that a load cannot fault, those that ask for no repairs first. */
#include "speculate/safety/argument.h"

static struct objection attempt(struct argument *argument,
                                struct objection (*prove)(struct argument *))
{
    const struct speculation *speculation = argument->speculation;
    struct proof *proof = argument->proof;
    proof->alignment_bytes = SMALLEST_PAGE_BYTES;
    proof->anchor = speculation->anchor;
    proof->offset_bytes = speculation->anchor ? speculation->offset_bytes : 0;
    proof->repair_count = 0;

    struct objection objection = prove(argument);
    if (objection.reason != CAIF_REASON_NONE) {
        return objection;
    }
    if (proof->repair_count > SAFETY_MOST_REPAIRS) {
        return (struct objection){.reason = CAIF_REASON_MAY_FAULT};
    }
    if (proof->alignment_bytes <
        LLVMABIAlignmentOfType(argument->ir->layout, argument->load.type)) {
        return (struct objection){.reason = CAIF_REASON_MISALIGNED};
    }
    argument_limit_alignment(argument, LLVMGetAlignment(speculation->load));
    return objection;
}

/* An anchor leads to the load's own address only if it cannot be poison where the load runs. */
static bool has_true_anchor(const struct argument *argument)
{
    const struct speculation *speculation = argument->speculation;
    LLVMValueRef anchor = speculation->anchor;
    int64_t distance_bytes;
    return argument_distance(argument, anchor, argument->load.pointer, &distance_bytes) &&
           distance_bytes == speculation->offset_bytes &&
           (argument_is_defined(argument, anchor) ||
            address_of(&speculation->alias->addresses, anchor).base == anchor);
}

struct objection safety_prove(const struct speculation *speculation, struct proof *proof)
{
    static struct objection (*const kinds[])(struct argument *) = {
        prove_by_witnesses, prove_by_certainty, prove_by_bounds};

    struct knowledge knowledge;
    knowledge_at_place(&knowledge, speculation);
    struct argument argument = {.speculation = speculation,
                                .ir = &speculation->alias->ir,
                                .knowledge = &knowledge,
                                .proof = proof};
    access_describe(argument.ir, speculation->load, &argument.load);

    /* A proof that nearly held tells more than none. */
    struct objection best = {.reason = CAIF_REASON_MAY_FAULT};
    if (speculation->anchor && !has_true_anchor(&argument)) {
        return best;
    }
    for (size_t index = 0; index < COUNT_OF(kinds) && best.reason != CAIF_REASON_NONE; index++) {
        struct objection objection = attempt(&argument, kinds[index]);
        if (objection.reason == CAIF_REASON_NONE || best.reason == CAIF_REASON_MAY_FAULT) {
            best = objection;
        }
    }
    return best;
}
