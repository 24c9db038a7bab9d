#include "alias/points/footprint.h"

#include "alias/points/offsets.h"
#include "ir/access.h"
#include "ir/effects.h"

void footprint_start(struct footprint *footprint, enum viewpoint viewpoint)
{
    footprint->viewpoint = viewpoint;
    footprint->promises = PROMISE_ALL;
    draft_clear(&footprint->reads);
    draft_clear(&footprint->writes);
}

bool footprint_is_total(const struct footprint *footprint)
{
    return footprint->reads.has_overflowed && footprint->writes.has_overflowed &&
           footprint->promises == 0;
}

struct summary footprint_finish(struct footprint *footprint)
{
    set_id reads = sets_adopt(footprint->sets, &footprint->reads);
    set_id writes = sets_adopt(footprint->sets, &footprint->writes);
    return (struct summary){reads, writes, footprint->promises};
}

static void touch_anything(struct footprint *footprint, caif_mod_ref effect)
{
    footprint->reads.has_overflowed |= (effect & CAIF_MOD_REF_READ) != 0;
    footprint->writes.has_overflowed |= (effect & CAIF_MOD_REF_WRITE) != 0;
}

static void give_up(struct footprint *footprint)
{
    touch_anything(footprint, CAIF_MOD_REF_BOTH);
    footprint->promises = 0;
}

static void touch(struct footprint *footprint, uint32_t object, struct span bytes,
                  caif_mod_ref effect)
{
    struct target_span target = {object, bytes};
    budget_spend(footprint->sets->budget, 1);
    if (effect & CAIF_MOD_REF_READ) {
        draft_add(&footprint->reads, footprint->solution->has_escaped, target);
    }
    if ((effect & CAIF_MOD_REF_WRITE) &&
        !footprint->constraints->objects.items[object].is_constant) {
        draft_add(&footprint->writes, footprint->solution->has_escaped, target);
    }
}

static const struct set *targets_of(const struct footprint *footprint, LLVMValueRef pointer)
{
    node_id node = constraints_node(footprint->constraints, pointer);
    return sets_get(footprint->sets, footprint->solution->targets[node]);
}

static bool is_in_own_frame(const struct ir_module *ir, LLVMValueRef base)
{
    return LLVMIsAAllocaInst(base) ||
           (LLVMIsAArgument(base) && parameter_has(ir, base, ATTRIBUTE_BYVAL));
}

/* The object that stands for a parameter in a summary; or OBJECT_WORLD. */
static uint32_t parameter_object(LLVMValueRef base)
{
    LLVMValueRef function = LLVMIsAArgument(base) ? LLVMGetParamParent(base) : NULL;
    unsigned count = function ? min_u64(LLVMCountParams(function), SUMMARIZED_PARAMETERS) : 0;
    for (unsigned index = 0; index < count; index++) {
        if (LLVMGetParam(function, index) == base) {
            return OBJECT_PARAMETER + index;
        }
    }
    return OBJECT_WORLD;
}

static void touch_through(struct footprint *footprint, LLVMValueRef pointer, struct span bytes,
                          caif_mod_ref effect)
{
    const struct ir_module *ir = footprint->constraints->ir;
    if (footprint->viewpoint != VIEW_INSIDE && is_plain_pointer(pointer)) {
        struct displacement origin = offsets_from_base(ir, pointer);
        if (is_in_own_frame(ir, origin.base)) {
            return;
        }
        uint32_t parameter = parameter_object(origin.base);
        if (footprint->viewpoint == VIEW_FROM_CALLER && parameter != OBJECT_WORLD) {
            touch(footprint, parameter, span_add(origin.offsets, bytes), effect);
            return;
        }
    }

    const struct set *set = targets_of(footprint, pointer);
    for (uint32_t index = 0; index < set->count; index++) {
        struct target_span target = set->targets[index];
        touch(footprint, target.object, span_add(target.span, bytes), effect);
    }
}

static struct span first_bytes(uint64_t size_bytes)
{
    return extent_bytes(extent_of(span_at(0), size_bytes));
}

static void add_callee_set(struct footprint *footprint, LLVMValueRef call, set_id id,
                           caif_mod_ref effect)
{
    if (id == SET_ANYTHING) {
        touch_anything(footprint, effect);
    }

    const struct set *set = sets_get(footprint->sets, id);
    for (uint32_t index = 0; index < set->count; index++) {
        struct target_span target = set->targets[index];
        if (target.object >= OBJECT_PARAMETER && target.object < OBJECT_FIRST) {
            LLVMValueRef argument = LLVMGetOperand(call, target.object - OBJECT_PARAMETER);
            touch_through(footprint, argument, target.span, effect);
        } else {
            touch(footprint, target.object, target.span, effect);
        }
    }
}

static void add_inside_call(struct footprint *footprint, LLVMValueRef call, uint32_t callee)
{
    const struct ir_module *ir = footprint->constraints->ir;
    struct summary summary = footprint->functions[callee];
    add_callee_set(footprint, call, summary.reads, CAIF_MOD_REF_READ);
    add_callee_set(footprint, call, summary.writes, CAIF_MOD_REF_WRITE);
    footprint->promises &= summary.promises | (call_may_not_return(ir, call) ? 0 : PROMISE_RETURNS);

    LLVMValueRef function = footprint->constraints->objects.items[callee].function;
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        if (call_argument_has(ir, call, index, ATTRIBUTE_BYVAL) ||
            LLVMGetEnumAttributeAtIndex(function, index + 1,
                                        ir->attribute_kinds[ATTRIBUTE_BYVAL])) {
            touch_through(footprint, LLVMGetOperand(call, index), SPAN_WHOLE, CAIF_MOD_REF_READ);
        }
    }
}

/* Even a `nosync` function may spin on a relaxed atomic, which counts as a write. */
static bool is_silent(const struct ir_module *ir, LLVMValueRef call)
{
    struct memory_effects effects = call_memory_effects(ir, call);
    enum intrinsic intrinsic = ir_intrinsic(ir, call);
    if (intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_SCOPE_DECLARATION) {
        return true;
    }
    caif_mod_ref visible = effects.hidden | effects.other;
    visible |= LLVMIsAIntrinsicInst(call) ? CAIF_MOD_REF_NONE : effects.arguments;
    return !(visible & CAIF_MOD_REF_WRITE) && !call_may_synchronize(ir, call);
}

static bool may_hold_addresses(LLVMValueRef argument)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(argument));
    return kind == LLVMPointerTypeKind || kind == LLVMVectorTypeKind ||
           kind == LLVMScalableVectorTypeKind;
}

/* Only its attributes are known. A callee that may call back reaches what has not escaped, too. */
static void add_outside_call(struct footprint *footprint, LLVMValueRef call)
{
    const struct ir_module *ir = footprint->constraints->ir;
    caif_mod_ref elsewhere = call_memory_effects(ir, call).other;
    if (call_stays_outside(ir, call)) {
        touch(footprint, OBJECT_WORLD, SPAN_WHOLE, elsewhere);
    } else {
        touch_anything(footprint, elsewhere);
    }

    struct span bytes = first_bytes(call_argument_bytes(ir, call));
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        LLVMValueRef argument = LLVMGetOperand(call, index);
        if (may_hold_addresses(argument)) {
            touch_through(footprint, argument, bytes, call_argument_effect(ir, call, index));
        }
    }
    /* An allocator prepares its block. */
    if (call_result_has(ir, call, ATTRIBUTE_NOALIAS)) {
        touch_through(footprint, call, SPAN_WHOLE, CAIF_MOD_REF_WRITE);
    }

    footprint->promises &= (call_may_not_return(ir, call) ? 0 : PROMISE_RETURNS) |
                           (call_may_synchronize(ir, call) ? 0 : PROMISE_UNSYNCHRONIZED) |
                           (is_silent(ir, call) ? PROMISE_SILENT : 0);
}

static void add_call(struct footprint *footprint, LLVMValueRef call)
{
    const struct ir_module *ir = footprint->constraints->ir;
    bool has_bundles = LLVMGetNumOperandBundles(call) > 0 && !LLVMIsAIntrinsicInst(call);
    if (has_bundles || call_is_barrier(ir, call) || call_is_volatile(ir, call)) {
        give_up(footprint);
        return;
    }

    const struct set *callees = targets_of(footprint, LLVMGetCalledValue(call));
    for (uint32_t index = 0; index < callees->count; index++) {
        uint32_t callee = callees->targets[index].object;
        LLVMTypeRef type = footprint->constraints->objects.items[callee].signature.type;
        if (type == LLVMGetCalledFunctionType(call)) {
            add_inside_call(footprint, call, callee);
        } else {
            add_outside_call(footprint, call);
        }
    }
}

void footprint_add(struct footprint *footprint, LLVMValueRef instruction)
{
    const struct ir_module *ir = footprint->constraints->ir;
    struct access access;
    budget_spend(footprint->sets->budget, 1);
    if (effects_is_call(instruction)) {
        add_call(footprint, instruction);
    } else if (access_describe(ir, instruction, &access) && access_is_plain(&access)) {
        touch_through(footprint, access.pointer, first_bytes(access.size_bytes), access.effect);
    } else if (!effects_is_inert(ir, instruction)) {
        give_up(footprint);
    }
}
