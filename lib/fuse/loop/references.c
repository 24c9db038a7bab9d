/* Lists the accesses of a nest, and describes their addresses for the tests in dependence.c. */
#include "fuse/loop/dependence.h"
#include "ir/effects.h"
#include "ir/trips.h"
#include "ir/walk.h"

enum {
    MOST_LISTED = 1024, /* Further accesses count as other effects, to bound time and memory. */
    WIDEST_TABLE_INDEX = 12, /* In bits. A wider one would overstate most tables. */
    LARGEST_TABLE_ENTRY_BYTES = 64,
};

static LLVMBasicBlockRef block_of(const struct reference *reference)
{
    return LLVMGetInstructionParent(reference->access.instruction);
}

static bool is_without_effect(const struct ir_module *ir, LLVMValueRef instruction)
{
    return (effects_is_inert(ir, instruction) && !LLVMIsAAllocaInst(instruction)) ||
           LLVMIsADbgInfoIntrinsic(instruction) ||
           ir_intrinsic(ir, instruction) == INTRINSIC_ASSUME;
}

static bool list_instruction(struct dependences *dependences, LLVMValueRef instruction)
{
    const struct ir_module *ir = dependences_ir(dependences);
    if (ir_intrinsic(ir, instruction) == INTRINSIC_SCOPE_DECLARATION) {
        return VECTOR_PUSH(&dependences->arena, &dependences->scope_declarations, instruction);
    }

    struct access access;
    if (!access_describe(ir, instruction, &access) || !access_is_plain(&access) ||
        access.size_bytes == 0 || access.size_bytes >= DEPENDENCE_LARGEST_CONSTANT ||
        dependences->references.count == MOST_LISTED) {
        dependences->has_other_effects |= !is_without_effect(ir, instruction);
        return true;
    }

    struct reference *reference = ARENA_NEW(&dependences->arena, struct reference, 1);
    if (!reference) {
        return false;
    }
    reference->access = access;
    reference->position = dependences->references.count;
    return VECTOR_PUSH(&dependences->arena, &dependences->references, reference);
}

static bool list_references(struct dependences *dependences, struct alias_analysis *alias,
                            const struct loops *loops, const struct loop *root,
                            const struct loop *part)
{
    *dependences = (struct dependences){.nest = nest_open(&alias->ir, loops, root), .alias = alias};
    for (size_t index = 0; index < part->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, part->blocks.items[index]) {
            if (!list_instruction(dependences, instruction)) {
                return false;
            }
        }
    }
    return true;
}

/* The most that a term can be, if it is a narrow unsigned index times a small size; else zero. */
static uint64_t index_reach(const struct symbols *symbols, const struct term *term)
{
    const struct symbol *symbol = symbols_definition(symbols, term->variables[0]);
    bool is_index = term_degree(term) == 1 && symbol && symbol->kind == SYMBOL_ZERO_EXTENDED &&
                    symbol->bits <= WIDEST_TABLE_INDEX && term->scale <= LARGEST_TABLE_ENTRY_BYTES;
    return is_index ? term->scale * low_bits(symbol->bits) : 0;
}

/* `table[byte]` is not affine, but it stays within 256 entries of something that is. */
static bool describe_table(struct nest *nest, struct reference *reference)
{
    struct address address = address_of(&nest->addresses, reference->access.pointer);
    struct polynomial rest = {.constant = address.offset.constant};
    for (size_t index = 0; index < address.offset.term_count; index++) {
        const struct term *term = &address.offset.terms[index];
        uint64_t reach_bytes = index_reach(&nest->addresses.symbols, term);
        reference->reach_bytes += reach_bytes;
        if (reach_bytes == 0) {
            rest.terms[rest.term_count++] = *term;
        }
    }
    address.offset = rest;
    return evolution_of_address(nest, &address, block_of(reference), &reference->evolution);
}

static bool describe_references(struct dependences *dependences)
{
    struct nest *nest = &dependences->nest;
    for (size_t index = 0; index < dependences->references.count; index++) {
        struct reference *reference = dependences->references.items[index];
        reference->is_affine = evolution_of_pointer(nest, reference->access.pointer,
                                                    block_of(reference), &reference->evolution);
        reference->reach_bytes = reference->access.size_bytes;
        reference->has_range = (reference->is_affine || describe_table(nest, reference)) &&
                               trips_are_known(nest, &reference->evolution);
    }
    return !dependences_exhausted(dependences);
}

bool dependences_open(struct dependences *dependences, struct alias_analysis *alias,
                      const struct loops *loops, const struct loop *root)
{
    return list_references(dependences, alias, loops, root, root) &&
           describe_references(dependences);
}

bool dependences_open_part(struct dependences *dependences, struct alias_analysis *alias,
                           const struct loops *loops, const struct loop *root,
                           const struct loop *part)
{
    bool is_listed = list_references(dependences, alias, loops, root, part);
    dependences->nest.hopes_for_no_wrap = true;
    return is_listed && describe_references(dependences);
}

bool dependences_open_unwrapped(struct dependences *dependences, struct alias_analysis *alias,
                                const struct loops *loops, const struct loop *root)
{
    return dependences_open_part(dependences, alias, loops, root, root);
}

static bool is_stored_to(const struct dependences *dependences, LLVMValueRef pointer)
{
    for (size_t index = 0; index < dependences->references.count; index++) {
        const struct reference *reference = dependences->references.items[index];
        if (reference_writes(reference) && reference->access.pointer == pointer) {
            return true;
        }
    }
    return false;
}

/*
 * The check repeats the load before the loop, so the first iteration must be sure to load from the
 * same address. If that comes from another load, no store may have had the chance to change it.
 */
static bool may_be_steady(const struct dependences *dependences, const struct reference *load,
                          bool follows_store)
{
    const struct nest *nest = &dependences->nest;
    LLVMValueRef pointer = load->access.pointer;
    LLVMTypeKind kind = LLVMGetTypeKind(load->access.type);
    return (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind) &&
           nest_is_fixed(nest, pointer) && !(follows_store && loop_defines(nest->root, pointer)) &&
           dependence_always_runs(dependences, load) && !is_stored_to(dependences, pointer);
}

static bool find_steady_loads(struct dependences *dependences)
{
    bool follows_store = false;
    for (size_t index = 0; index < dependences->references.count; index++) {
        struct reference *reference = dependences->references.items[index];
        follows_store |= reference_writes(reference);
        if (!reference_writes(reference) && may_be_steady(dependences, reference, follows_store) &&
            !map_put(&dependences->arena, &dependences->nest.steady_loads,
                     pointer_key(reference->access.instruction), reference)) {
            return false;
        }
    }
    return true;
}

static bool fits_word(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_is_pointer(value)
               ? LLVMGetPointerAddressSpace(type) == 0
               : LLVMGetTypeKind(type) == LLVMIntegerTypeKind && integer_width(value) <= 64;
}

/* LLVM moves a reload to the end of the iteration before, and hands it on through a phi. */
static bool find_steady_phis(struct dependences *dependences)
{
    struct nest *nest = &dependences->nest;
    bool succeeded = true;
    FOR_EACH_PHI (phi, nest->root->header) {
        LLVMValueRef next = loop_next_value(nest->root, phi);
        if (succeeded && fits_word(phi) && loop_first_value(nest->root, phi) &&
            loop_defines(nest->root, next) && nest_is_fixed(nest, next)) {
            succeeded = VECTOR_PUSH(&dependences->arena, &nest->steady_phis, phi) &&
                        map_put(&dependences->arena, &nest->steady_loads, pointer_key(phi), phi);
        }
    }
    return succeeded;
}

/* Such a phi may hold the address of a further load. */
static bool find_steady_values(struct dependences *dependences)
{
    return find_steady_loads(dependences) && find_steady_phis(dependences) &&
           find_steady_loads(dependences);
}

bool dependences_open_hopefully(struct dependences *dependences, struct alias_analysis *alias,
                                const struct loops *loops, const struct loop *loop)
{
    if (!list_references(dependences, alias, loops, loop, loop)) {
        return false;
    }
    dependences->nest.hopes_for_no_wrap = true;
    bool may_load_early = !dependences->has_other_effects && !loop->has_inner_cycle;
    return (!may_load_early || find_steady_values(dependences)) && describe_references(dependences);
}

void dependences_close(struct dependences *dependences)
{
    nest_close(&dependences->nest);
    arena_release(&dependences->arena);
    *dependences = (struct dependences){0};
}

bool dependences_exhausted(const struct dependences *dependences)
{
    return dependences->arena.exhausted || nest_exhausted(&dependences->nest);
}

bool dependence_always_runs(const struct dependences *dependences,
                            const struct reference *reference)
{
    const struct cfg *cfg = &dependences->nest.loops->cfg;
    return cfg_dominates(cfg_node_of(cfg, block_of(reference)),
                         cfg_node_of(cfg, dependences->nest.root->latch));
}
