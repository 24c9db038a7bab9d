/* The nodes of straight code: their roles, labels and cycles. */
#include "lifted.h"

static struct lifted lift_body(const char *body)
{
    return lifted_make(
        ir_parse_format("@g = global i64 0\n"
                        "declare i64 @pure(i64) memory(none) nounwind willreturn\n"
                        "define void @f(i64 %%x, i64 %%y, i32 %%w, ptr %%p, double %%d) {\n"
                        "%s\nret void\n}",
                        body),
        1);
}

/* Cycles follow from the shipped table. A NULL text means a fixed node. */
static const struct {
    const char *body;
    const char *text;
    uint32_t operand_count;
    uint32_t cycles;
} nodes[] = {
    {"%n = add nuw nsw i64 %x, 7", "add", 2, 1},
    {"%n = mul i64 %x, %y", "mul", 2, 3},
    {"%n = mul i64 %x, 8", "mul by 8", 1, 1},
    {"%n = mul i64 %x, 9", "mul", 2, 1 + 1},
    {"%n = lshr exact i64 %x, 3", "lshr by 3", 1, 1},
    {"%n = shl i64 1, %x", "shl", 2, 1},
    {"%n = udiv i64 %x, %y", "udiv", 2, 20},
    {"%n = udiv i64 %x, 10", "udiv by 10", 1, 3 + 1},
    {"%n = urem i64 %x, 10", "urem by 10", 1, 3 + 1 + 3 + 1},
    {"%n = urem i64 %x, 16", "urem by 16", 1, 1},
    {"%n = sdiv i64 %x, 4", "sdiv by 4", 1, 3},
    {"%n = sdiv exact i64 %x, 4", "sdiv by 4", 1, 1},
    {"%n = trunc i64 %x to i8", "trunc", 1, 0},
    {"%n = ptrtoint ptr %p to i64", "ptrtoint", 1, 0},
    {"%n = sext i32 %w to i64", "sext", 1, 0},
    {"%n = zext i32 %w to i64", "zext", 1, 1},
    {"%v = load i8, ptr %p\n %n = zext i8 %v to i64", "zext", 1, 0},
    {"%v = and i32 %w, 15\n %n = zext i32 %v to i64", "zext", 1, 0},
    {"%v = load i8, ptr %p\n %s = lshr i8 %v, 4\n %n = zext i8 %s to i64", "zext", 1, 0},
    {"%v = load i8, ptr %p\n %s = xor i8 %v, 4\n %n = zext i8 %s to i64", "zext", 1, 0},
    {"%v = load i8, ptr %p\n %s = add i8 %v, 4\n %n = zext i8 %s to i64", "zext", 1, 1},
    {"%v = xor i32 %w, 15\n %n = zext i32 %v to i64", "zext", 1, 1},
    {"%n = icmp slt i64 %x, %y\n store i1 %n, ptr %p", "icmp slt", 2, 1},
    {"%n = icmp eq i64 %x, %y\n br i1 %n, label %b, label %b\n b:", "icmp eq", 2, 0},
    {"%n = fcmp ult double %d, 1.0\n br i1 %n, label %b, label %b\n b:", "fcmp ult", 2, 2},
    {"%n = fadd nsz contract double %d, %d", "fadd nsz contract", 2, 4},
    {"%m = fmul contract double %d, %d\n %n = fsub contract double %d, %m", "fsub contract", 2,
     5 - 4},
    {"%m = fmul double %d, %d\n %n = fadd contract double %m, %d", "fadd contract", 2, 4},
    {"%m = fmul fast double %d, %d\n %n = fadd fast double %m, %m", "fadd fast", 2, 4},
    {"%n = fneg double %d\n call double @llvm.fma.f64(double %d, double %d, double %n)", "fneg", 1,
     0},
    {"%n = fneg double %d\n call double @llvm.copysign.f64(double %d, double %n)", "fneg", 1, 0},
    {"%n = fneg double %d\n store double %n, ptr %p", "fneg", 1, 1},
    {"%n = and i64 %x, 63\n %s = shl i64 %y, %n", "and", 2, 0},
    {"%n = and i32 %w, 31\n %s = lshr i32 %w, %n", "and", 2, 0},
    {"%n = and i64 %x, 31\n %s = shl i64 %y, %n", "and", 2, 1},
    {"%n = and i64 %x, 63\n %s = shl i64 %n, %y", "and", 2, 1},
    {"%n = shl i64 %x, 32\n %s = ashr i64 %n, 32", "shl by 32", 1, 0},
    {"%n = shl i64 %x, 32\n %s = ashr i64 %n, 31", "shl by 32", 1, 1},
    {"%n = icmp eq i64 %x, 1\n %m = icmp eq i64 %y, 2\n %c = select i1 %n, i1 %m, i1 false\n"
     "br i1 %c, label %b, label %b\n b:",
     "icmp eq", 2, 0},
    {"%n = icmp eq i64 %x, 1\n %m = icmp eq i64 %y, 2\n %c = or i1 %n, %m\n store i1 %c, ptr %p",
     "icmp eq", 2, 1},
    {"%n = getelementptr i64, ptr %p, i64 255\n store i8 0, ptr %n", "getelementptr +2040", 1, 0},
    {"%n = getelementptr i64, ptr %p, i64 256\n store i8 0, ptr %n", "getelementptr +2048", 1, 1},
    {"%n = getelementptr i8, ptr %p, i64 -1\n store ptr %n, ptr %p", "getelementptr -1", 1, 1},
    {"%n = getelementptr {i64, [4 x i32]}, ptr @g, i64 %x, i32 1, i64 %y\n store i8 0, ptr %n",
     "getelementptr *24 *4 +8", 3, (3 + 1) + (1 + 1)},
    {"%n = call i64 @llvm.ctlz.i64(i64 %x, i1 false)", "ctlz", 1, 1},
    {"%n = call i64 @llvm.ctlz.i64(i64 %x, i1 true)", "ctlz partial", 1, 1},
    {"%n = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 7)", "fshl by 7", 2, 1},
    {"%n = call i64 @llvm.uadd.sat.i64(i64 %x, i64 1)", "uadd.sat", 2, 1 + 1},
    {"%n = call double @llvm.fmuladd.f64(double %d, double %d, double %d)", "fmuladd", 3, 5},
    {"%n = call i64 @pure(i64 %x)", NULL, 1, 2},
    {"%n = load i64, ptr %p", NULL, 1, 2},
    {"%n = zext i64 %x to i128", NULL, 1, 1},
    {"%n = bitcast i64 %x to <2 x i32>", NULL, 1, 1},
    {"%n = getelementptr <vscale x 2 x i64>, ptr %p, i64 %x", NULL, 2, 1},
    {"%n = getelementptr [2 x [2 x [2 x i8]]], ptr %p, i64 %x, i64 %x, i64 %x, i64 %x", NULL, 5, 1},
    {"call void @llvm.assume(i1 true), !n !{}", NULL, 1, 0},
};

START_TEST(an_instruction_has_its_label_and_the_cycles_of_a_real_core)
{
    struct lifted lifted = lift_body(nodes[_i].body);
    const struct flow_node *node = lifted_node(&lifted, "n");
    ck_assert_int_eq(node->role, nodes[_i].text ? ROLE_OPERATION : ROLE_FIXED);
    ck_assert_str_eq(node->label->text, nodes[_i].text ? nodes[_i].text : "fixed");
    ck_assert_uint_eq(node->software_cycles, nodes[_i].cycles);
    ck_assert_uint_eq(node->operands.count, nodes[_i].operand_count);

    const struct flow_node *all = lifted_block(&lifted, "n")->nodes;
    for (uint32_t index = 0; index < node->operands.count; index++) {
        ck_assert_ptr_eq(all[node->operands.items[index]].value,
                         LLVMGetOperand(node->value, lift_operand_index(node, index)));
    }
    lifted_release(&lifted);
}
END_TEST

static const struct {
    const char *body;
    bool is_shared;
} pairs[] = {
    {"%a = add nsw i64 %x, 1\n br label %next\n next: %b = add i64 %y, %x", true},
    {"%a = getelementptr i64, ptr %p, i64 %x\n %b = getelementptr double, ptr %p, i64 %y", true},
    {"%a = getelementptr i8, ptr %p, i64 %x\n %b = getelementptr i8, ptr %p, i32 %w", false},
    {"%a = add i64 %x, 1\n %b = add i32 %w, 1", false},
    {"%a = icmp eq i64 %x, 1\n %b = icmp eq i32 %w, 1", false},
    {"%a = shl i64 %x, 1\n %b = shl i64 %x, 2", false},
    {"%a = fmul fast double %d, %d\n %b = fmul double %d, %d", false},
};

START_TEST(only_interchangeable_operations_share_a_label)
{
    struct lifted lifted = lift_body(pairs[_i].body);
    ck_assert_int_eq(lifted_node(&lifted, "a")->label == lifted_node(&lifted, "b")->label,
                     pairs[_i].is_shared);
    lifted_release(&lifted);
}
END_TEST

static const struct {
    const char *body;
    bool is_commutative;
} symmetries[] = {
    {"%n = xor i64 %x, %y", true},           {"%n = sub i64 %x, %y", false},
    {"%n = mul i64 4, %x", false},           {"%n = icmp ne i64 %x, %y", true},
    {"%n = icmp ule i64 %x, %y", false},     {"%n = fcmp one double %d, 0.0", true},
    {"%n = fcmp oge double %d, 0.0", false},
};

START_TEST(operands_commute_only_if_the_result_stays)
{
    struct lifted lifted = lift_body(symmetries[_i].body);
    ck_assert_int_eq(lifted_node(&lifted, "n")->label->is_commutative,
                     symmetries[_i].is_commutative);
    lifted_release(&lifted);
}
END_TEST

START_TEST(numbers_are_constants_and_addresses_are_inputs)
{
    struct lifted lifted = lift_body("%a = add i64 -5, ptrtoint (ptr @g to i64)\n"
                                     "%b = xor i64 %a, -5\n"
                                     "br label %next\n"
                                     "next: store i64 %b, ptr %p");
    const struct flow_block *block = lifted_block(&lifted, "a");
    ck_assert_uint_eq(block->node_count, 5);
    ck_assert_int_eq(block->nodes[0].role, ROLE_CONSTANT);
    ck_assert_str_eq(block->nodes[0].label->text, "-5");
    ck_assert_str_eq(block->nodes[0].label->type, "i64");
    ck_assert_int_eq(block->nodes[1].role, ROLE_INPUT);
    ck_assert(!lifted_node(&lifted, "a")->is_live_out);
    ck_assert(lifted_node(&lifted, "b")->is_live_out);
    ck_assert_uint_eq(graph_software_cycles(block), 2);
    lifted_release(&lifted);
}
END_TEST

START_TEST(a_strict_function_has_no_operations)
{
    struct lifted lifted = lifted_make(
        ir_parse("define i64 @f(i64 %x) strictfp {\n %n = add i64 %x, 1\n ret i64 %n\n}"), 1);
    ck_assert_int_eq(lifted_node(&lifted, "n")->role, ROLE_FIXED);
    lifted_release(&lifted);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, an_instruction_has_its_label_and_the_cycles_of_a_real_core, nodes);
    add_table_test(tests, only_interchangeable_operations_share_a_label, pairs);
    add_table_test(tests, operands_commute_only_if_the_result_stays, symmetries);
    tcase_add_test(tests, numbers_are_constants_and_addresses_are_inputs);
    tcase_add_test(tests, a_strict_function_has_no_operations);
}
