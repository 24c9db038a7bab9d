/* Finds why a function's registers must not be allocated anew. */
#include "machine/text/lifter.h"

static const char *doubt_about_node(const struct listing *listing, const struct node *node,
                                    bool follows_code)
{
    bool is_taken_by_hand = !listing->is_compiled && has_label(node, SYMBOL_ADDRESS_TAKEN);
    if (follows_code && (node->has_unknown_predecessor || is_taken_by_hand)) {
        return "one of its labels may be reached from an unknown place";
    }
    FOR_EACH_STATEMENT (at, node) {
        if (at->kind == STATEMENT_INSTRUCTION && at->flags & IS_FROZEN) {
            return "something may depend on where one of its instructions stands";
        }
        if (at->flags & NAMES_KEEPER) {
            return "an unwinder looks for a caller's value in another register";
        }
        if (at->flow == FLOW_CALL && may_return_twice(listing, at)) {
            return "it makes a call that may return twice";
        }
    }
    return NULL;
}

size_t count_long_instructions(const struct function *function)
{
    size_t count = 0;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            count += at->kind == STATEMENT_INSTRUCTION && at->flags & STAYS_LONG;
        }
    }
    return count;
}

/* Functions are written one after the other, so none may stand inside another's text. */
static bool encloses_other_code(const struct function *function)
{
    const struct node *last = function->first;
    FOR_EACH_NODE_OF (node, function) {
        last = has_code(node) ? node : last;
    }
    for (const struct node *node = function->first; node < last; node++) {
        if (node->function != function && has_code(node)) {
            return true;
        }
    }
    return false;
}

const char *find_doubt(const struct listing *listing, const struct function *function)
{
    if (listing->obstacle) {
        return listing->obstacle;
    }
    if (function->is_irregular) {
        return "a macro, a conditional or a computed address hides its extent or its entries";
    }
    if (function->has_stack_protector) {
        return "it has a stack protector, whose canary must not be copied";
    }
    if (encloses_other_code(function)) {
        return "code of another section stands in the middle of it";
    }
    size_t long_count = count_long_instructions(function);
    if (long_count > 0 && long_count < count_instructions(function)) {
        return "compression is off in a part of it, whose size may matter";
    }

    bool follows_code = false;
    FOR_EACH_NODE_OF (node, function) {
        const char *doubt = doubt_about_node(listing, node, follows_code);
        if (doubt) {
            return doubt;
        }
        follows_code |= has_code(node) || node->end[-1].kind == STATEMENT_UNKNOWN;
    }
    return NULL;
}
