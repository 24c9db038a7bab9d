/* The tests for a dependence between two accesses that references.c has described. */
#include "fuse/loop/dependence.h"

#include <stdlib.h>

#include "alias/scopes.h"
#include "alias/tbaa.h"
#include "ir/trips.h"
#include "ir/walk.h"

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
    const struct ir_module *ir = dependences_ir(dependences);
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
           (scopes_are_disjoint(dependences_ir(dependences), first->instruction,
                                second->instruction) &&
            scopes_span_nest(dependences, first->instruction) &&
            scopes_span_nest(dependences, second->instruction));
}

static bool is_small(int64_t value)
{
    return value > -DEPENDENCE_LARGEST_CONSTANT && value < DEPENDENCE_LARGEST_CONSTANT;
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
    if (stride != 0 &&
        (!trips_describe(nest, evolution_loop(evolution, level), &trips) ||
         !trips_constant(&trips, &back_edges) || back_edges >= DEPENDENCE_LARGEST_CONSTANT)) {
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

/* Whether two accesses never touch one byte while the nest runs, within an iteration or across. */
static bool never_meet(struct dependences *dependences, const struct reference *first,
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
    return tbaa_is_disjoint(dependences_ir(dependences), first->instruction, second->instruction) &&
           address_of(addresses, first->pointer).base !=
               address_of(addresses, second->pointer).base;
}

bool dependence_orders(struct dependences *dependences, const struct reference *first,
                       const struct reference *second)
{
    int writers = reference_writes(first) + reference_writes(second);
    return writers > 0 && !never_meet(dependences, first, second) &&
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
        never_meet(dependences, first, second)) {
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
