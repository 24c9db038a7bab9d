#include "fuse/loop/dependence.h"

#include <stdlib.h>

#include "alias/scopes.h"
#include "alias/tbaa.h"
#include "ir/effects.h"
#include "ir/trips.h"
#include "ir/walk.h"

enum {
    MOST_LISTED = 1024, /* Further accesses count as other effects, to bound time and memory. */
    WIDEST_TABLE_INDEX = 12, /* In bits. A wider one would overstate most tables. */
    LARGEST_TABLE_ENTRY_BYTES = 64,
    LARGEST_CONSTANT = 1 << 28, /* Of strides, trips and distances, so that no sum overflows. */
};

static const struct ir_module *ir_of(const struct dependences *dependences)
{
    return dependences->nest.addresses.ir;
}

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
    const struct ir_module *ir = ir_of(dependences);
    if (ir_intrinsic(ir, instruction) == INTRINSIC_SCOPE_DECLARATION) {
        return VECTOR_PUSH(&dependences->arena, &dependences->scope_declarations, instruction);
    }

    struct access access;
    if (!access_describe(ir, instruction, &access) || !access_is_plain(&access) ||
        access.size_bytes == 0 || access.size_bytes >= LARGEST_CONSTANT ||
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

static bool has_only_declared_scopes(const struct ir_module *ir, LLVMValueRef access)
{
    LLVMValueRef scopes = ir_metadata(ir, access, METADATA_ALIAS_SCOPE);
    for (int index = 0; scopes && index < LLVMGetNumOperands(scopes); index++) {
        LLVMMetadataRef scope = LLVMValueAsMetadata(LLVMGetOperand(scopes, index));
        LLVMMetadataRef list = LLVMMDNodeInContext2(ir->context, &scope, 1);
        bool is_declared = false;
        FOR_EACH_USE (use, LLVMMetadataAsValue(ir->context, list)) {
            is_declared |= ir_function_of(LLVMGetUser(use)) == ir_function_of(access);
        }
        if (!is_declared) {
            return false;
        }
    }
    return true;
}

/*
 * A scope that is declared inside the root ends with the iteration. One that is declared nowhere
 * was left by LLVM's versioning, and may hold for just one run of an innermost loop.
 */
static bool scopes_span_nest(const struct dependences *dependences, LLVMValueRef access)
{
    const struct ir_module *ir = ir_of(dependences);
    for (size_t index = 0; index < dependences->scope_declarations.count; index++) {
        if (scopes_opened_for(ir, dependences->scope_declarations.items[index], access)) {
            return false;
        }
    }
    return dependences->nest.root->children.count == 0 || has_only_declared_scopes(ir, access);
}

static bool are_separate(struct dependences *dependences, const struct access *first,
                         const struct access *second)
{
    struct location from = location_of(first);
    struct location to = location_of(second);
    return alias_are_separate(dependences->alias, &from, &to) ||
           (scopes_are_disjoint(ir_of(dependences), first->instruction, second->instruction) &&
            scopes_span_nest(dependences, first->instruction) &&
            scopes_span_nest(dependences, second->instruction));
}

static bool is_small(int64_t value)
{
    return value > -LARGEST_CONSTANT && value < LARGEST_CONSTANT;
}

/* Whether the starts of two affine references lie a small constant apart. */
static bool find_distance(const struct reference *first, const struct reference *second,
                          int64_t *distance_bytes)
{
    const struct evolution *from = &first->evolution;
    const struct evolution *to = &second->evolution;
    *distance_bytes = (int64_t)(to->start.constant - from->start.constant);
    return from->base == to->base && polynomial_same_terms(&from->start, &to->start) &&
           is_small(*distance_bytes);
}

static bool find_small_stride(const struct evolution *evolution, unsigned level, int64_t *stride)
{
    return evolution_constant_stride(evolution, level, stride) && is_small(*stride);
}

bool dependence_move_together(const struct reference *first, const struct reference *second)
{
    int64_t distance_bytes;
    return first->is_affine && second->is_affine && find_distance(first, second, &distance_bytes) &&
           evolution_same_strides(&first->evolution, &second->evolution);
}

/* What some loops can add to the distance between two accesses. */
struct spread {
    bool is_bounded;
    int64_t least, most; /* If it is bounded. */
    uint64_t divisor;    /* Of all that they add; zero if they add nothing. */
};

static void spread_by_loop(struct nest *nest, const struct evolution *evolution, unsigned level,
                           int64_t sign, struct spread *spread)
{
    int64_t stride;
    if (!find_small_stride(evolution, level, &stride)) {
        *spread = (struct spread){.divisor = 1};
        return;
    }
    spread->divisor = common_divisor(spread->divisor, llabs(stride));

    struct trips trips;
    uint64_t back_edges = 0;
    if (stride != 0 && (!trips_describe(nest, evolution_loop(evolution, level), &trips) ||
                        !trips_constant(&trips, &back_edges) || back_edges >= LARGEST_CONSTANT)) {
        spread->is_bounded = false;
        return;
    }
    int64_t travel = sign * stride * (int64_t)back_edges;
    *(travel < 0 ? &spread->least : &spread->most) += travel;
}

/* The spread of the loops from `level` inwards, each access being at any of their iterations. */
static struct spread spread_between(struct nest *nest, const struct reference *first,
                                    const struct reference *second, unsigned level)
{
    struct spread spread = {.is_bounded = true};
    for (; level < NEST_DEEPEST; level++) {
        spread_by_loop(nest, &first->evolution, level, -1, &spread);
        spread_by_loop(nest, &second->evolution, level, 1, &spread);
    }
    if (!spread.is_bounded) {
        spread.divisor &= -spread.divisor; /* No other divisor survives wrapping. */
    }
    return spread;
}

/* The two classic tests: by the bounds of the distance, and by its divisor. */
static bool may_meet(const struct reference *first, const struct reference *second,
                     int64_t distance_bytes, const struct spread *spread)
{
    int64_t first_bytes = (int64_t)first->access.size_bytes;
    int64_t second_bytes = (int64_t)second->access.size_bytes;
    if (spread->is_bounded && (distance_bytes + spread->least >= first_bytes ||
                               distance_bytes + spread->most <= -second_bytes)) {
        return false;
    }
    int64_t divisor = (int64_t)spread->divisor;
    if (divisor == 0) {
        return true;
    }
    int64_t ahead = (distance_bytes % divisor + divisor) % divisor;
    return ahead < first_bytes || divisor - ahead < second_bytes;
}

bool dependence_never_meet(struct dependences *dependences, const struct reference *first,
                           const struct reference *second)
{
    int64_t distance_bytes;
    if (first->is_affine && second->is_affine && find_distance(first, second, &distance_bytes)) {
        struct spread spread = spread_between(&dependences->nest, first, second, 0);
        if (!may_meet(first, second, distance_bytes, &spread)) {
            return true;
        }
    }
    return first != second && are_separate(dependences, &first->access, &second->access);
}

/* As in alias_query, an overlap that can be seen outranks the types. */
static bool differ_in_type(struct dependences *dependences, const struct access *first,
                           const struct access *second)
{
    struct addresses *addresses = &dependences->alias->addresses;
    return tbaa_is_disjoint(ir_of(dependences), first->instruction, second->instruction) &&
           address_of(addresses, first->pointer).base !=
               address_of(addresses, second->pointer).base;
}

bool dependence_orders(struct dependences *dependences, const struct reference *first,
                       const struct reference *second)
{
    int writers = reference_writes(first) + reference_writes(second);
    return writers > 0 && !dependence_never_meet(dependences, first, second) &&
           (writers == 2 || !differ_in_type(dependences, &first->access, &second->access));
}

static bool are_apart_within(struct nest *nest, const struct reference *first,
                             const struct reference *second, unsigned window)
{
    int64_t distance_bytes;
    int64_t stride;
    if (!find_distance(first, second, &distance_bytes) ||
        !find_small_stride(&first->evolution, 0, &stride) ||
        !polynomial_equal(&first->evolution.strides[0], &second->evolution.strides[0])) {
        return false;
    }

    struct spread spread = spread_between(nest, first, second, 1);
    for (int64_t lead = 1; lead < window; lead++) {
        if (may_meet(first, second, distance_bytes + lead * stride, &spread) ||
            may_meet(first, second, distance_bytes - lead * stride, &spread)) {
            return false;
        }
    }
    return true;
}

static bool are_aligned(const struct reference *first, const struct reference *second)
{
    const struct evolution *evolution = &first->evolution;
    int64_t distance_bytes;
    int64_t stride;
    return evolution->depth == 2 && polynomial_is_zero(&evolution->strides[0]) &&
           find_small_stride(evolution, 1, &stride) &&
           find_distance(first, second, &distance_bytes) &&
           distance_bytes + (int64_t)second->access.size_bytes <= llabs(stride) &&
           (int64_t)first->access.size_bytes - distance_bytes <= llabs(stride);
}

/* For accesses that move together: whether some sizes at run time would keep iterations apart. */
static bool may_be_apart(struct nest *nest, const struct reference *reference)
{
    const struct evolution *evolution = &reference->evolution;
    int64_t root_stride;
    if (!find_small_stride(evolution, 0, &root_stride)) {
        return true;
    }

    for (unsigned level = 1; level < evolution->depth; level++) {
        int64_t stride;
        if (!find_small_stride(evolution, level, &stride)) {
            return evolution->depth == 2 && root_stride != 0;
        }
        if (llabs(stride) >= llabs(root_stride)) {
            return false;
        }
    }
    return !spread_between(nest, reference, reference, 1).is_bounded;
}

enum dependence dependence_between(struct dependences *dependences, const struct reference *first,
                                   const struct reference *second, unsigned window)
{
    if ((!reference_writes(first) && !reference_writes(second)) ||
        dependence_never_meet(dependences, first, second)) {
        return DEPENDENCE_NONE;
    }
    if (!first->is_affine || !second->is_affine) {
        return DEPENDENCE_POSSIBLE;
    }
    if (are_apart_within(&dependences->nest, first, second, window)) {
        return DEPENDENCE_NONE;
    }

    bool move_together = dependence_move_together(first, second);
    if (move_together && are_aligned(first, second)) {
        return DEPENDENCE_ALIGNED;
    }
    bool is_checkable = first->has_range && second->has_range &&
                        (!move_together || may_be_apart(&dependences->nest, first));
    return is_checkable ? DEPENDENCE_CHECKABLE : DEPENDENCE_POSSIBLE;
}
