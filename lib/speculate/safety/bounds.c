/* Proof by arithmetic: whatever its indices, the address stays inside an object that is there. */
#include "ir/gep.h"
#include "speculate/safety/indices.h"
#include "speculate/safety/objects.h"

enum {
    DEEPEST_POINTER = 12
};

/* The bytes in question, relative to a pointer. */
struct reach {
    uint64_t constant;
    struct range variable; /* In the pointer's width. */
    uint64_t size_bytes;
    unsigned depth;
};

static const struct objection may_fault = {.reason = CAIF_REASON_MAY_FAULT};

static struct objection check_pointer(struct argument *argument, LLVMValueRef pointer,
                                      struct reach reach);

/* Any earlier access from the same base tells something of the base's low bits. */
static uint64_t witnessed_alignment(const struct argument *argument, LLVMValueRef base,
                                    uint64_t offset_bytes)
{
    struct addresses *addresses = &argument->speculation->alias->addresses;
    uint64_t best = 1;
    for (size_t index = 0; index < argument->knowledge->witness_count; index++) {
        LLVMValueRef witness = argument->knowledge->witnesses[index];
        struct address address =
            address_of(addresses, LLVMGetOperand(witness, access_pointer_index(witness)));
        if (address.base == base) {
            uint64_t stride =
                low_bits(symbols_known_bits(&addresses->symbols, &address.offset)) + 1;
            best = max_u64(best, alignment_at(LLVMGetAlignment(witness),
                                              stride | (offset_bytes - address.offset.constant)));
        }
    }
    return best;
}

static bool fits(struct reach reach, struct object object)
{
    struct range starts =
        range_sum(reach.variable, range_exactly(reach.variable.width_bits, reach.constant));
    return object.size_bytes >= reach.size_bytes && object.size_bytes > 0 &&
           !range_is_full(starts) &&
           range_greatest(starts, false) <= object.size_bytes - reach.size_bytes;
}

static struct objection check_object(struct argument *argument, LLVMValueRef base,
                                     struct reach reach)
{
    struct object object = object_at(argument, base);
    if (!fits(reach, object)) {
        return may_fault;
    }

    uint64_t alignment = max_u64(alignment_at(object.alignment_bytes, reach.constant),
                                 witnessed_alignment(argument, base, reach.constant));
    argument_limit_alignment(argument,
                             alignment_at(alignment, low_bits(reach.variable.zero_bits) + 1));
    return object_check_life(argument, base);
}

static bool add_elements(struct argument *argument, struct reach *reach, LLVMValueRef gep,
                         unsigned position, LLVMTypeRef element)
{
    LLVMValueRef index = LLVMGetOperand(gep, position);
    uint64_t stride = LLVMABISizeOfType(argument->ir->layout, element);
    if (!index_is_measurable(index) || (LLVMIsConstant(gep) && !LLVMIsAConstantInt(index))) {
        return false;
    }

    if (LLVMIsAConstantInt(index)) {
        reach->constant += stride * LLVMConstIntGetSExtValue(index);
    } else {
        struct range range =
            range_resized(index_range(argument, gep, position), reach->variable.width_bits, true);
        reach->variable = range_sum(reach->variable, range_scaled(range, stride));
    }
    return !range_is_full(reach->variable);
}

/* Types give only the strides: an index is never taken to stay inside its array. */
static bool add_indices(struct argument *argument, struct reach *reach, LLVMValueRef gep)
{
    bool is_known = ir_has_fixed_size(LLVMGetGEPSourceElementType(gep));
    for (struct gep_index index = {0}; is_known && gep_next_index(argument->ir, gep, &index);) {
        if (index.kind == GEP_FIELD) {
            reach->constant += index.field_offset_bytes;
        } else {
            is_known = index.kind == GEP_ELEMENTS &&
                       add_elements(argument, reach, gep, index.position, index.type);
        }
    }
    return is_known;
}

/* A constant cannot lose its flags. They hold if it only goes forwards, within its variable. */
static bool keeps_its_flags(struct argument *argument, LLVMValueRef gep, unsigned width_bits)
{
    for (int position = 1; position < LLVMGetNumOperands(gep); position++) {
        LLVMValueRef index = LLVMGetOperand(gep, position);
        if (!LLVMIsAConstantInt(index) || !index_is_measurable(index) ||
            (uint64_t)LLVMConstIntGetSExtValue(index) > INT32_MAX) {
            return false;
        }
    }
    struct reach own = {.variable = range_exactly(width_bits, 0)};
    return add_indices(argument, &own, gep) &&
           fits(own, object_at(argument, LLVMGetOperand(gep, 0)));
}

static struct objection check_offset(struct argument *argument, LLVMValueRef gep,
                                     struct reach reach)
{
    if (LLVMIsAInstruction(gep)) {
        index_strip(argument, gep);
    } else if (LLVMGEPGetNoWrapFlags(gep) != 0 &&
               !keeps_its_flags(argument, gep, reach.variable.width_bits)) {
        return may_fault;
    }
    return add_indices(argument, &reach, gep)
               ? check_pointer(argument, LLVMGetOperand(gep, 0), reach)
               : may_fault;
}

static struct objection check_select(struct argument *argument, LLVMValueRef select,
                                     struct reach reach)
{
    index_freeze(argument, select, 0);
    struct objection objection = check_pointer(argument, LLVMGetOperand(select, 1), reach);
    return objection.reason == CAIF_REASON_NONE
               ? check_pointer(argument, LLVMGetOperand(select, 2), reach)
               : objection;
}

/* What a phi brings may be of an earlier iteration, of which nothing is known. Globals outlast
 * that. */
static struct objection check_phi(struct argument *argument, LLVMValueRef phi, struct reach reach)
{
    static const struct knowledge nothing = {0};

    struct argument past = *argument;
    past.knowledge = &nothing;
    past.is_past = true;
    struct objection objection = may_fault;
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        objection = check_pointer(&past, LLVMGetIncomingValue(phi, edge), reach);
        if (objection.reason != CAIF_REASON_NONE) {
            break;
        }
    }
    argument->steps = past.steps;
    return objection;
}

static struct objection check_operation(struct argument *argument, LLVMValueRef pointer,
                                        struct reach reach)
{
    switch (ir_opcode(pointer)) {
    case LLVMGetElementPtr:
        return check_offset(argument, pointer, reach);
    case LLVMSelect:
        return check_select(argument, pointer, reach);
    case LLVMPHI:
        return check_phi(argument, pointer, reach);
    default:
        return check_object(argument, pointer, reach);
    }
}

static struct objection check_pointer(struct argument *argument, LLVMValueRef pointer,
                                      struct reach reach)
{
    if (++reach.depth > DEEPEST_POINTER || !index_take_step(argument)) {
        return may_fault;
    }

    size_t earlier_repairs = argument->proof->repair_count;
    struct objection objection = check_operation(argument, pointer, reach);
    if (argument_is_defined(argument, pointer)) {
        argument->proof->repair_count = earlier_repairs;
    }
    return objection;
}

struct objection prove_by_bounds(struct argument *argument)
{
    const struct proof *proof = argument->proof;
    unsigned width_bits = 8 * LLVMPointerSize(argument->ir->layout);
    if (width_bits > 64 || argument->ir->has_narrow_indices) {
        return may_fault;
    }

    struct reach reach = {
        .constant = proof->offset_bytes,
        .variable = range_exactly(width_bits, 0),
        .size_bytes = argument->load.size_bytes,
    };
    return check_pointer(argument, proof->anchor ? proof->anchor : argument->load.pointer, reach);
}
