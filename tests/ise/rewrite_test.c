/* Rewrites instances that are picked by name. The end-to-end tests run what the search picks. */
#include <stdio.h>
#include <string.h>

#include "harness/allocation.h"
#include "harness/ir.h"
#include "harness/suite.h"
#include "ise/lift.h"
#include "ise/rewrite.h"

enum {
    MOST_INSTANCES = 4,
    MOST_BLOCKS = 8
};

/* One instruction, modelled on its first instance. */
struct picker {
    struct arena arena;
    struct flow_program program;
    struct custom_instruction instruction;
    struct datapath_step steps[MOST_STEPS];
    const struct label *input_labels[MOST_PORTS];
    uint32_t outputs[MOST_PORTS];

    struct instance instances[MOST_INSTANCES];
    uint32_t nodes[MOST_INSTANCES][MOST_STEPS];
    uint32_t inputs[MOST_INSTANCES][MOST_PORTS];
    const struct instance *lanes[MOST_INSTANCES];
    uint32_t count;
    struct block_instances of_block[MOST_BLOCKS];
};

/* Its position, or `count`. */
static uint32_t index_of(const uint32_t *items, uint32_t count, uint32_t item)
{
    uint32_t index = 0;
    while (index < count && items[index] != item) {
        index++;
    }
    return index;
}

static struct wire wire_from(struct picker *picker, const struct flow_node *nodes, uint32_t source)
{
    struct custom_instruction *instruction = &picker->instruction;
    uint32_t step = index_of(picker->nodes[0], instruction->step_count, source);
    if (step < instruction->step_count) {
        return (struct wire){WIRE_STEP, step, NULL};
    }
    if (nodes[source].role == ROLE_CONSTANT) {
        return (struct wire){WIRE_CONSTANT, 0, &nodes[source]};
    }
    picker->input_labels[instruction->input_count] = nodes[source].label;
    return (struct wire){WIRE_INPUT, instruction->input_count++, NULL};
}

static void add_step(struct picker *picker, const struct flow_block *block, uint32_t position,
                     bool is_output)
{
    struct custom_instruction *instruction = &picker->instruction;
    struct datapath_step *step = &picker->steps[instruction->step_count];
    step->model = &block->nodes[position];
    for (uint32_t operand = 0; operand < step->model->operands.count; operand++) {
        step->operands[operand] =
            wire_from(picker, block->nodes, step->model->operands.items[operand]);
    }
    if (is_output) {
        picker->outputs[instruction->output_count++] = instruction->step_count;
    }
    instruction->step_count++;
}

static uint32_t position_of(const struct flow_block *block, LLVMValueRef value)
{
    uint32_t position = 0;
    while (block->nodes[position].value != value) {
        position++;
    }
    return position;
}

/* Each letter names an LLVM value, and a capital one is an output. */
static void add_instance(struct picker *picker, LLVMModuleRef module, const char *letters)
{
    size_t number = 0;
    LLVMValueRef first = ir_find(module, (char[]){letters[0], '\0'});
    while (picker->program.blocks.items[number].block != LLVMGetInstructionParent(first)) {
        number++;
    }
    const struct flow_block *block = &picker->program.blocks.items[number];

    uint32_t index = picker->count++;
    for (uint32_t step = 0; letters[step] > ' '; step++) {
        uint32_t position = position_of(block, ir_find(module, (char[]){letters[step], '\0'}));
        picker->nodes[index][step] = position;
        if (index == 0) {
            add_step(picker, block, position, letters[step] < 'a');
        }
        const struct node_set *operands = &block->nodes[position].operands;
        for (uint32_t operand = 0; operand < operands->count; operand++) {
            const struct wire *wire = &picker->steps[step].operands[operand];
            if (wire->kind == WIRE_INPUT) {
                picker->inputs[index][wire->index] = operands->items[operand];
            }
        }
    }

    picker->instances[index] = (struct instance){&picker->instruction, block, picker->nodes[index],
                                                 picker->inputs[index], 1};
    picker->lanes[index] = &picker->instances[index];
    if (picker->of_block[number].count++ == 0) {
        picker->of_block[number].items = &picker->instances[index];
    }
}

struct example {
    const char *module;
    const char *instances; /* Separated by spaces. */
    bool is_grouped;       /* They are then in the first block. */
    const char *expected;  /* Pieces of the result in their order, separated by '|'. */
    const char *absent;    /* Likewise, from the first definition on. */
};

/* Fails the chosen allocation of the rewriting, if that is not zero. */
static bool rewrite(LLVMModuleRef module, const struct example *example, size_t failing_allocation)
{
    struct picker picker = {0};
    picker.instruction = (struct custom_instruction){
        .steps = picker.steps, .inputs = picker.input_labels, .outputs = picker.outputs};
    struct settings settings = settings_default();
    struct component_table components = components_default();
    ck_assert(lift_program(&picker.program, &picker.arena, module, &settings, &components, 1));
    for (const char *letters = example->instances; letters; letters = strchr(letters, ' ')) {
        letters += *letters == ' ';
        add_instance(&picker, module, letters);
    }

    struct simd_group group = {.lanes = picker.lanes, .lane_count = picker.count};
    struct block_groups groups[MOST_BLOCKS] = {{&group, example->is_grouped}};
    struct simd_selection vectors = {.of_block = groups};
    struct scalar_selection scalars = {
        .instructions = &picker.instruction, .instruction_count = 1, .of_block = picker.of_block};
    struct scalar_limits limits = {MOST_PORTS, MOST_PORTS, 1, 0, 0};

    struct arena arena = {0};
    struct diagnostic error = {0};
    allocation_fail_at(failing_allocation);
    bool is_done = selection_check(&arena, &picker.program, &scalars, &vectors, &limits, &error);
    arena_release(&arena);
    is_done = is_done && rewrite_program(&arena, module, &picker.program, &scalars, &vectors);
    ck_assert(is_done != (allocation_stop_failing() && failing_allocation > 0));
    ck_assert_str_eq(error.message, "");

    arena_release(&arena);
    arena_release(&picker.arena);
    return is_done;
}

#define F "define i32 @f(i32 %x, i32 %y, ptr %p) "
#define PAIR "%a = add i32 %x, %y  %B = xor i32 %a, 5 "

static const struct example examples[] = {
    /* Promises about one instance are not made of another. */
    {F "{ %a = add nsw nuw i32 %x, %y  %b = or disjoint i32 %a, 1  %c = lshr exact i32 %b, %y"
       "  %d = call range(i32 0, 9) i32 @llvm.ctpop.i32(i32 noundef %c), !note !{}"
       "  %e = trunc nuw i32 %d to i8  %g = zext nneg i8 %e to i64"
       "  %H = getelementptr inbounds {i8, i32}, ptr %p, i64 %g, i32 1"
       "  store ptr %H, ptr %p  ret i32 0 } declare i32 @llvm.ctpop.i32(i32)",
     "abcdegH", false, "%H = call ptr @caif.ise.0(|define internal|i64 %|, i32 1",
     "nsw|nuw|disjoint|exact|range|noundef|!note|nneg|inbounds"},

    {"define float @f(float %x, i1 %y) { %a = fmul fast float %x, %x, !fpmath !{float 2.5}"
     "  %b = fneg nsz float %a, !note !{}  %C = select nnan i1 %y, float %b, float 1.0"
     "  ret float %C }",
     "abC", false, "define internal|fmul fast|fneg nsz|select nnan", "!fpmath|!note"},

    {F "{ %a = sdiv i32 %x, %y  %B = add i32 %a, 1  ret i32 %B }", "aB", false,
     "sdiv|{ nounwind willreturn memory(none) }", "speculatable"},

    /* Only what needs the first output sinks below the last. */
    {F "{ %A = add i32 %x, %y  %u = mul i32 %A, %A  %v = mul i32 %y, %y  %B = xor i32 %A, 5"
       "  %w = sub i32 %u, %v  %z = sub i32 %w, %B  ret i32 %z }",
     "AB", false, "%v = mul|call { i32, i32 } @caif.ise.0|%A = |%B = |%u = mul|%w = |%z = ", NULL},

    /* A store that sinks takes along the load that reads it. */
    {F "{ %A = add i32 %x, %y  store i32 %A, ptr %p  %l = load i32, ptr %p  %B = xor i32 %A, 5"
       "  %z = sub i32 %l, %B  ret i32 %z }",
     "AB", false, "@caif.ise.0|store|load|%z = ", NULL},

    {F "{ %A = add i32 %x, %y  %B = xor i32 %A, 5"
       "  %r = musttail call i32 @f(i32 %A, i32 %B, ptr %p)  ret i32 %r }",
     "AB", false, "@caif.ise.0|musttail", NULL},

    /* One instance feeds another, in a later block that starts with a phi and a landing pad. */
    {F "personality ptr @f { " PAIR
       "invoke i32 @f(i32 0, i32 0, ptr %p) to label %ok unwind label %pad"
       " pad: %h = phi i32 [%B, %0]  %l = landingpad i32 cleanup"
       "  %c = add i32 %B, %h  %D = xor i32 %c, 5  ret i32 %D  ok: ret i32 0 }",
     "aB cD", false, "%B = call|phi i32 [ %B|landingpad|%D = call i32 @caif.ise.0(i32 %B, i32 %h)",
     NULL},

    {"define i1 @f(ptr %p, ptr %q, i64 %i) {"
     "  %A = getelementptr i8, ptr %p, i64 %i  %B = icmp ult ptr %A, %q  store ptr %A, ptr %p"
     "  %C = getelementptr i8, ptr %q, i64 %i  %D = icmp ult ptr %C, %p  store ptr %C, ptr %q"
     "  %z = and i1 %B, %D  ret i1 %z }",
     "AB CD", true,
     "call { <2 x ptr>, <2 x i1> } @caif.ise.0.x2(<2 x ptr>|%A = extractelement|i32 0|"
     "%C = extractelement|i32 1|store ptr %A|store ptr %C|alwaysinline",
     NULL},

    {F "\"target-features\"=\"+v\" { " PAIR "ret i32 %B }"
       "define i32 @g(i32 %x) \"target-cpu\"=\"k\" { %c = add i32 %x, %x  %D = xor i32 %c, 5"
       "  ret i32 %D }",
     "aB cD", false,
     "%B = call i32 @caif.ise.0(|%D = call i32 @caif.ise.0.|(none) \"target-features\"=\"+v\" }|"
     "(none) \"target-cpu\"=\"k\" }",
     NULL},

    {F "{ " PAIR "ret i32 %B } declare void @caif.ise.0()", "aB", false,
     "%B = call i32 @caif.ise.0.|declare void @caif.ise.0()", NULL},

    {F "personality ptr @f { invoke i32 @f(i32 0, i32 0, ptr %p) to label %ok unwind label %pad"
       " pad: %t = cleanuppad within none [] " PAIR
       "  store i32 %B, ptr %p  cleanupret from %t unwind to caller  ok: ret i32 0 }",
     "aB", false, "%a = add|%B = xor", NULL},

    {F
     "!dbg !3 { %a = add i32 %x, %y, !dbg !DILocation(line: 7, scope: !3)\n"
     "  #dbg_value(i32 %a, !4, !DIExpression(), !5)\n"
     "  %B = select i1 true, i32 %a, i32 5, !dbg !5\n"
     "  #dbg_value(i32 %B, !4, !DIExpression(), !5)\n  ret i32 %B }"
     "!llvm.module.flags = !{!0} !llvm.dbg.cu = !{!1} !0 = !{i32 2, !\"Debug Info Version\", i32 3}"
     "!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)"
     "!2 = !DIFile(filename: \"f.c\", directory: \"\")"
     "!3 = distinct !DISubprogram(name: \"f\", type: !DISubroutineType(types: !{}), unit: !1)"
     "!4 = !DILocalVariable(name: \"v\", scope: !3) !5 = !DILocation(line: 8, scope: !3)",
     "aB", false, "#dbg_value(i32 poison|%y), !dbg|#dbg_value(i32 %B|line: 8", "!dbg |line: 7"},
};

static void expect_pieces(const char *text, const char *pieces, bool are_present)
{
    const char *rest = text;
    while (pieces && *pieces) {
        char piece[128];
        int length = (int)strcspn(pieces, "|");
        snprintf(piece, sizeof piece, "%.*s", length, pieces);
        pieces += length + (pieces[length] == '|');

        const char *found = strstr(rest, piece);
        ck_assert_msg((found != NULL) == are_present, "'%s' in:\n%s", piece, text);
        rest = found ? found + length : rest;
    }
}

START_TEST(instances_become_calls_in_a_valid_module)
{
    LLVMModuleRef module = ir_parse(examples[_i].module);
    ck_assert(rewrite(module, &examples[_i], 0));
    ir_verify(module);

    char *text = ir_print(module);
    expect_pieces(text, examples[_i].expected, true);
    expect_pieces(strstr(text, "define internal"), examples[_i].absent, false);
    LLVMDisposeMessage(text);
    ir_dispose(module);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    bool is_done = false;
    for (size_t number = 1; !is_done; number++) {
        LLVMModuleRef module = ir_parse(examples[_i].module);
        is_done = rewrite(module, &examples[_i], number);
        ck_assert(!is_done || number > 1);
        ir_dispose(module);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, instances_become_calls_in_a_valid_module, examples);
    add_table_test(tests, any_allocation_may_fail, examples);
}
