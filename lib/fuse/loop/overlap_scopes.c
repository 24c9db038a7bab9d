/*
 * Each store gets a scope of its own, and each access lists the stores that it never meets.
 *
 * A store that may run in place also gets a domain, in which the unroller later names one scope for
 * each of its copies. Until then a private note carries the domains: first the access's own or an
 * empty node, then those of the stores that it meets only within an iteration.
 *
 * A scope holds for one run of its loop. Its declaration tells later passes so, which then give
 * each copy of that run a scope of its own when they unroll a loop around it.
 */
#include <stdio.h>

#include "fuse/loop/overlap.h"
#include "ir/metadata.h"
#include "ir/walk.h"

struct facts {
    LLVMMetadataRef scope; /* Or NULL. */
    VECTOR(LLVMMetadataRef) excluded;
    VECTOR(LLVMMetadataRef) note;
};

struct recorder {
    struct overlap_check *check;
    struct arena *arena;
    LLVMContextRef context;
    LLVMMetadataRef domain;
    LLVMMetadataRef empty;
};

/* A new scope in `domain`, or a new domain if that is NULL. */
static LLVMMetadataRef new_node(LLVMContextRef context, LLVMMetadataRef domain)
{
    LLVMMetadataRef operands[] = {NULL, domain};
    return metadata_distinct(context, operands, domain ? 2 : 1);
}

static struct facts *facts_of(const struct recorder *recorder, const struct reference *reference)
{
    uint64_t key = pointer_key(reference->access.instruction);
    struct facts *facts = map_find(&recorder->check->facts, key);
    if (facts) {
        return facts;
    }
    facts = ARENA_NEW(recorder->arena, struct facts, 1);
    bool is_made = facts && VECTOR_PUSH(recorder->arena, &facts->note, recorder->empty) &&
                   map_put(recorder->arena, &recorder->check->facts, key, facts);
    return is_made ? facts : NULL;
}

static bool record_pair(const struct recorder *recorder, const struct reference *store,
                        const struct reference *other, bool meet_in_place)
{
    struct facts *of_store = facts_of(recorder, store);
    struct facts *of_other = facts_of(recorder, other);
    if (!of_store || !of_other) {
        return false;
    }

    if (meet_in_place) {
        LLVMMetadataRef *domain = &of_store->note.items[0];
        *domain = *domain == recorder->empty ? new_node(recorder->context, NULL) : *domain;
        return VECTOR_PUSH(recorder->arena, &of_other->note, *domain);
    }
    if (!of_store->scope) {
        of_store->scope = new_node(recorder->context, recorder->domain);
    }
    return VECTOR_PUSH(recorder->arena, &of_other->excluded, of_store->scope);
}

static bool record_test(const struct recorder *recorder, const struct overlap_test *test)
{
    bool succeeded = true;
    for (size_t left = 0; left < test->first->members.count; left++) {
        for (size_t right = 0; succeeded && right < test->second->members.count; right++) {
            const struct reference *first = test->first->members.items[left];
            const struct reference *second = test->second->members.items[right];
            bool meet = test->kind == OVERLAP_IN_PLACE &&
                        overlap_meet_in_place(test->first, first, test->second, second);
            if (reference_writes(first)) {
                succeeded = record_pair(recorder, first, second, meet);
            } else if (reference_writes(second)) {
                succeeded = record_pair(recorder, second, first, meet);
            }
        }
    }
    return succeeded;
}

static bool record_facts(struct overlap_check *check)
{
    if (check->has_facts) {
        return true;
    }
    LLVMContextRef context = check->dependences->alias->ir.context;
    struct recorder recorder = {check, &check->dependences->arena, context, new_node(context, NULL),
                                LLVMMDNodeInContext2(context, NULL, 0)};
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < check->tests.count; index++) {
        const struct overlap_test *test = &check->tests.items[index];
        if (test->kind == OVERLAP_APART || test->kind == OVERLAP_IN_PLACE) {
            succeeded = record_test(&recorder, test);
        }
    }
    check->has_facts = succeeded;
    return succeeded;
}

static bool is_empty(const struct ir_module *ir, LLVMMetadataRef node)
{
    return node == LLVMMDNodeInContext2(ir->context, NULL, 0);
}

/* A scope with a name is the same node wherever it is asked for. */
static LLVMMetadataRef scope_of_copy(const struct ir_module *ir, LLVMMetadataRef domain,
                                     unsigned copy)
{
    char name[sizeof "iteration 4294967295"];
    int length = snprintf(name, sizeof name, "iteration %u", copy);
    LLVMMetadataRef operands[] = {LLVMMDStringInContext2(ir->context, name, length), domain};
    return LLVMMDNodeInContext2(ir->context, operands, COUNT_OF(operands));
}

static LLVMValueRef list_of(const struct ir_module *ir, LLVMMetadataRef scope)
{
    return LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &scope, 1));
}

static void declare(const struct ir_module *ir, LLVMBuilderRef builder, LLVMMetadataRef scope)
{
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        ir->module, ir->intrinsic_ids[INTRINSIC_SCOPE_DECLARATION], NULL, 0);
    LLVMValueRef list = list_of(ir, scope);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &list, 1, "");
}

bool overlap_declare(struct overlap_check *check, LLVMBuilderRef builder)
{
    if (!record_facts(check)) {
        return false;
    }
    const struct dependences *dependences = check->dependences;
    const struct ir_module *ir = &dependences->alias->ir;
    for (size_t index = 0; index < dependences->references.count; index++) {
        LLVMValueRef access = dependences->references.items[index]->access.instruction;
        const struct facts *facts = map_find(&check->facts, pointer_key(access));
        if (facts && facts->scope) {
            declare(ir, builder, facts->scope);
        }
        if (facts && !is_empty(ir, facts->note.items[0])) {
            declare(ir, builder, scope_of_copy(ir, facts->note.items[0], 0));
        }
    }
    return true;
}

/* Declares the scope of a further copy where that of the first is declared. */
static void declare_copy(const struct ir_module *ir, LLVMMetadataRef domain, unsigned copy)
{
    LLVMMetadataRef scope = scope_of_copy(ir, domain, copy);
    LLVMUseRef first = LLVMGetFirstUse(list_of(ir, scope_of_copy(ir, domain, 0)));
    if (first && !LLVMGetFirstUse(list_of(ir, scope))) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
        LLVMPositionBuilderBefore(builder, LLVMGetUser(first));
        declare(ir, builder, scope);
        LLVMDisposeBuilder(builder);
    }
}

bool overlap_mark(struct overlap_check *check, LLVMValueRef access, LLVMValueRef copy)
{
    if (!record_facts(check)) {
        return false;
    }
    const struct facts *facts = map_find(&check->facts, pointer_key(access));
    if (!facts) {
        return true;
    }

    const struct ir_module *ir = &check->dependences->alias->ir;
    struct arena *arena = &check->dependences->arena;
    bool has_note = facts->note.count > 1 || !is_empty(ir, facts->note.items[0]);
    return metadata_append(ir, arena, copy, METADATA_ALIAS_SCOPE, &facts->scope,
                           facts->scope != NULL) &&
           metadata_append(ir, arena, copy, METADATA_NOALIAS, facts->excluded.items,
                           facts->excluded.count) &&
           metadata_append(ir, arena, copy, METADATA_IN_PLACE, facts->note.items,
                           has_note ? facts->note.count : 0);
}

bool overlap_mark_iteration(const struct ir_module *ir, struct arena *arena,
                            LLVMValueRef instruction, unsigned copy, unsigned copies)
{
    LLVMValueRef note = ir_metadata(ir, instruction, METADATA_IN_PLACE);
    if (!note) {
        return true;
    }
    LLVMSetMetadata(instruction, ir->metadata_kinds[METADATA_IN_PLACE], NULL);

    VECTOR(LLVMMetadataRef) excluded = {0};
    for (int index = 1; index < LLVMGetNumOperands(note); index++) {
        LLVMMetadataRef domain = LLVMValueAsMetadata(LLVMGetOperand(note, index));
        for (unsigned other = 0; other < copies; other++) {
            bool is_listed =
                other == copy || VECTOR_PUSH(arena, &excluded, scope_of_copy(ir, domain, other));
            if (!is_listed) {
                return false;
            }
        }
    }

    LLVMMetadataRef domain = LLVMValueAsMetadata(LLVMGetOperand(note, 0));
    LLVMMetadataRef scope = is_empty(ir, domain) ? NULL : scope_of_copy(ir, domain, copy);
    if (scope) {
        declare_copy(ir, domain, copy);
    }
    return metadata_append(ir, arena, instruction, METADATA_ALIAS_SCOPE, &scope, scope != NULL) &&
           metadata_append(ir, arena, instruction, METADATA_NOALIAS, excluded.items,
                           excluded.count);
}

void overlap_remove_notes(const struct ir_module *ir, LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            LLVMSetMetadata(instruction, ir->metadata_kinds[METADATA_IN_PLACE], NULL);
        }
    }
}
