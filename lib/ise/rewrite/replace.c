/*
 * Replaces instances by calls. Blocks share values, so all calls are built first, on the old
 * values, and only then are those replaced and deleted.
 */
#include "ir/edit.h"
#include "ir/walk.h"
#include "ise/rewrite.h"
#include "ise/rewrite/define.h"
#include "ise/rewrite/order.h"

struct replacement {
    LLVMValueRef old;
    LLVMValueRef result; /* NULL for a value that only its instance used. */
};

struct rewriter {
    struct arena *arena;
    LLVMBuilderRef builder;
    struct definitions definitions;
    VECTOR(struct replacement) replacements;
};

static LLVMValueRef pack(LLVMBuilderRef builder, const struct unit *unit, uint32_t input,
                         LLVMTypeRef type)
{
    const struct flow_node *nodes = unit->lanes[0]->block->nodes;
    if (unit->lane_count == 1) {
        return nodes[unit->lanes[0]->inputs[input]].value;
    }

    LLVMValueRef vector = LLVMGetPoison(type);
    for (uint32_t lane = 0; lane < unit->lane_count; lane++) {
        vector = lane_write(builder, vector, lane, nodes[unit->lanes[lane]->inputs[input]].value);
    }
    return vector;
}

static bool unpack(struct rewriter *rewriter, const struct unit *unit, uint32_t lane,
                   const LLVMValueRef *results)
{
    const struct instance *instance = unit->lanes[lane];
    const struct custom_instruction *instruction = instance->instruction;
    LLVMValueRef of_step[MOST_STEPS] = {0};
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        of_step[instruction->outputs[output]] =
            unit->lane_count == 1 ? results[output]
                                  : lane_read(rewriter->builder, results[output], lane);
    }

    bool succeeded = true;
    for (uint32_t step = 0; succeeded && step < instruction->step_count; step++) {
        LLVMValueRef old = instance->block->nodes[instance->nodes[step]].value;
        succeeded = VECTOR_PUSH(rewriter->arena, &rewriter->replacements,
                                (struct replacement){old, of_step[step]});
    }
    return succeeded;
}

static bool build_unit(struct rewriter *rewriter, const struct unit *unit)
{
    const struct custom_instruction *instruction = unit->lanes[0]->instruction;
    LLVMValueRef function =
        definitions_find(&rewriter->definitions, unit->lanes[0], unit->lane_count);
    if (!function) {
        return false;
    }

    LLVMValueRef arguments[MOST_PORTS];
    for (uint32_t input = 0; input < instruction->input_count; input++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, input));
        arguments[input] = pack(rewriter->builder, unit, input, type);
    }
    LLVMValueRef results[MOST_PORTS];
    definition_call(rewriter->builder, function, arguments, results, instruction->output_count);

    for (uint32_t lane = 0; lane < unit->lane_count; lane++) {
        if (!unpack(rewriter, unit, lane, results)) {
            return false;
        }
    }
    return true;
}

/*
 * What is late in the sequence has waited for an instance, and goes just before that one's last
 * node. The rest stays put, and so do phis, landing pads and a `musttail` call before its return.
 */
static bool rewrite_block(struct rewriter *rewriter, const struct flow_block *block,
                          const struct block_order *order)
{
    uint32_t furthest = 0;
    for (uint32_t index = 0; index < order->sequence.count; index++) {
        uint32_t position = order->sequence.items[index];
        furthest = (uint32_t)max_u64(furthest, position);
        LLVMValueRef value = block->nodes[position].value;
        LLVMValueRef successor = block->nodes[furthest].value;

        if (order->units[position].lane_count > 0) {
            LLVMPositionBuilderBefore(rewriter->builder, successor);
            edit_locate_at(rewriter->builder, value);
            if (!build_unit(rewriter, &order->units[position])) {
                return false;
            }
        } else if (position < furthest) {
            edit_move_before(rewriter->builder, value, successor);
        }
    }
    return true;
}

/* In such a Windows handler, the back end deletes any call that does not name the handler. */
static bool has_funclets(LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAFuncletPadInst(instruction)) {
                return true;
            }
        }
    }
    return false;
}

static bool build_calls(struct rewriter *rewriter, const struct flow_program *program,
                        const struct scalar_selection *scalars,
                        const struct simd_selection *vectors)
{
    LLVMValueRef caller = NULL;
    bool is_left_alone = false;
    for (size_t index = 0; index < program->blocks.count; index++) {
        const struct flow_block *block = &program->blocks.items[index];
        if (LLVMGetBasicBlockParent(block->block) != caller) {
            caller = LLVMGetBasicBlockParent(block->block);
            is_left_alone = has_funclets(caller);
            if (!definitions_enter(&rewriter->definitions, caller)) {
                return false;
            }
        }
        if (is_left_alone || scalars->of_block[index].count == 0) {
            continue;
        }

        struct block_order order;
        if (!order_block(&order, rewriter->arena, block, &scalars->of_block[index],
                         &vectors->of_block[index]) ||
            !rewrite_block(rewriter, block, &order)) {
            return false;
        }
    }
    return true;
}

/* Poison tells a debugger that the variable is optimised out. */
static void delete_old(const struct replacement *replacement)
{
    if (replacement->result) {
        edit_replace(replacement->old, replacement->result);
    } else {
        LLVMReplaceAllUsesWith(replacement->old, LLVMGetPoison(LLVMTypeOf(replacement->old)));
        LLVMInstructionEraseFromParent(replacement->old);
    }
}

bool rewrite_program(struct arena *arena, LLVMModuleRef module, const struct flow_program *program,
                     const struct scalar_selection *scalars, const struct simd_selection *vectors)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct rewriter rewriter = {
        .arena = arena,
        .builder = LLVMCreateBuilderInContext(context),
        .definitions = {.arena = arena,
                        .module = module,
                        .builder = LLVMCreateBuilderInContext(context)},
    };

    bool is_built = build_calls(&rewriter, program, scalars, vectors);
    for (size_t index = 0; is_built && index < rewriter.replacements.count; index++) {
        delete_old(&rewriter.replacements.items[index]);
    }
    LLVMDisposeBuilder(rewriter.definitions.builder);
    LLVMDisposeBuilder(rewriter.builder);
    return is_built;
}
