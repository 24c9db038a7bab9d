/* Dependence tests and run-time checks on a nest of two loops, against enumerating its accesses. */
#include <stdio.h>
#include <stdlib.h>

#include "fuse/job.h"
#include "fuse/loop/overlap.h"
#include "harness/ir.h"
#include "harness/random.h"
#include "harness/suite.h"

enum {
    WINDOW = 3,
    SAMPLES = 1500,
};

/* The nest's parameters, in order. */
enum {
    P,
    Q,
    ROWS,
    COLUMNS,
    X,
    Y,
    PARAMETER_COUNT
};

/* A constant, or with NAMED added, a parameter. */
#define NAMED 1000
static const char *const parameter_names[] = {"%p", "%q", "%rows", "%columns", "%x", "%y"};

/* Four bytes at base + offset + row_stride * i + column_stride * j. */
struct pattern {
    int base, offset, row_stride, column_stride;
};

static const struct nest_case {
    struct pattern store, load;
    int columns;
    enum dependence expected;
} cases[] = {
    {{P, 0, 16, 4}, {P, 0, 16, 4}, 4, DEPENDENCE_NONE},
    {{P, 0, 16, 4}, {P, 0, 16, 4}, 5, DEPENDENCE_POSSIBLE},
    {{P, 0, -16, 4}, {P, 1, -16, 4}, 4, DEPENDENCE_POSSIBLE},
    {{P, 0, 16, 4}, {P, 32, 16, 4}, 4, DEPENDENCE_POSSIBLE},
    {{P, 0, 16, 4}, {P, 48, 16, 4}, 4, DEPENDENCE_NONE}, /* Just outside the window. */
    {{P, 0, 4, 12}, {P, 0, 4, 12}, 5, DEPENDENCE_NONE},
    {{P, 0, 4, 8}, {P, 0, 4, 8}, 5, DEPENDENCE_POSSIBLE},
    {{P, 0, 8, 16}, {P, 4, 24, -8}, NAMED + COLUMNS, DEPENDENCE_NONE},
    {{P, 0, 0, 4}, {P, 0, 0, 4}, NAMED + COLUMNS, DEPENDENCE_ALIGNED},
    {{P, 0, 0, 4}, {P, 4, 0, 4}, NAMED + COLUMNS, DEPENDENCE_POSSIBLE},
    {{P, 0, 16, 4}, {P, 0, 16, 4}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE},
    {{P, 0, NAMED + X, -4}, {P, 4, NAMED + X, -4}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE},
    {{P, 0, 4, NAMED + X}, {P, 0, 4, NAMED + X}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE},
    {{P, 0, NAMED + X, 4}, {P, NAMED + Y, NAMED + X, 4}, 2, DEPENDENCE_CHECKABLE},
    {{P, 0, NAMED + X, 4}, {P, 0, NAMED + X, NAMED + Y}, 2, DEPENDENCE_CHECKABLE},
    {{P, 0, NAMED + X, 4}, {Q, 2, -4, NAMED + Y}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE},
    {{P, 0, 0, 0}, {Q, 0, 8, -4}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE},
};

struct spelling {
    char text[400];
};

static struct spelling spell(int number)
{
    struct spelling spelling;
    if (number >= NAMED) {
        (void)snprintf(spelling.text, sizeof spelling.text, "%s", parameter_names[number - NAMED]);
    } else {
        (void)snprintf(spelling.text, sizeof spelling.text, "%d", number);
    }
    return spelling;
}

static struct spelling spell_address(const struct pattern *pattern, char name)
{
    struct spelling spelling;
    (void)snprintf(
        spelling.text, sizeof spelling.text,
        "%%%c1 = mul i64 %%i, %.9s %%%c2 = mul i64 %%j, %.9s %%%c3 = add i64 %%%c1, %%%c2 "
        "%%%c4 = add i64 %%%c3, %.9s %%%c = getelementptr i8, ptr %s, i64 %%%c4 ",
        name, spell(pattern->row_stride).text, name, spell(pattern->column_stride).text, name, name,
        name, name, name, spell(pattern->offset).text, name, parameter_names[pattern->base], name);
    return spelling;
}

/* What most cases leave plain. */
struct extras {
    const char *before, *inside; /* The nest, and its outer loop. */
    const char *store_metadata, *load_metadata;
    int column_step;
};

static const struct extras no_extras = {"", "", "", "", 1};

static LLVMModuleRef parse_nest(const struct nest_case *nest, struct extras extras)
{
    return ir_parse_format(
        "define void @f(ptr %%p, ptr %%q, i64 %%rows, i64 %%columns, i64 %%x, i64 %%y) {"
        "entry: %s br label %%outer "
        "outer: %%i = phi i64 [0, %%entry], [%%i.next, %%latch] %s br label %%inner "
        "inner: %%j = phi i64 [0, %%outer], [%%j.next, %%inner] %s %s "
        "  store i32 0, ptr %%s, align 1 %s %%value = load i32, ptr %%l, align 1 %s "
        "  %%j.next = add i64 %%j, %d %%more = icmp ne i64 %%j.next, %s "
        "  br i1 %%more, label %%inner, label %%latch "
        "latch: %%i.next = add i64 %%i, 1 %%again = icmp ult i64 %%i.next, %%rows "
        "  br i1 %%again, label %%outer, label %%end "
        "end: ret void } "
        "declare void @llvm.experimental.noalias.scope.decl(metadata) "
        "!0 = distinct !{!0} !1 = distinct !{!1, !0} !2 = !{!1}",
        extras.before, extras.inside, spell_address(&nest->store, 's').text,
        spell_address(&nest->load, 'l').text, extras.store_metadata, extras.load_metadata,
        extras.column_step, spell(nest->columns).text);
}

struct rig {
    LLVMModuleRef module;
    struct settings settings;
    struct module_analysis analysis;
    struct alias_analysis alias;
    struct arena arena;
    struct loops loops;
    struct dependences dependences;
    enum dependence answer;
    LLVMBuilderRef builder;
    LLVMValueRef passes; /* The run-time check. */
};

static void build_check(struct rig *rig)
{
    struct reference **references = rig->dependences.references.items;
    struct overlap_check check = {.dependences = &rig->dependences};
    ck_assert(rig->answer != DEPENDENCE_CHECKABLE ||
              overlap_require(&check, references[0], references[1], WINDOW));

    LLVMBasicBlockRef entry = rig->loops.cfg.nodes[0]->block;
    rig->builder = LLVMCreateBuilderInContext(rig->alias.ir.context);
    LLVMPositionBuilderBefore(rig->builder, LLVMGetBasicBlockTerminator(entry));
    struct expander expander = {.nest = &rig->dependences.nest, .builder = rig->builder};
    rig->passes = overlap_build_with(&check, &expander);
    ir_verify(rig->module);
    LLVMClearInsertionPosition(rig->builder);
}

static void rig_open(struct rig *rig, const struct nest_case *nest, struct extras extras)
{
    *rig = (struct rig){.module = parse_nest(nest, extras), .settings = settings_default()};
    rig->analysis = module_analysis_for(rig->module, &rig->settings);
    alias_initialize(&rig->alias, &rig->analysis);
    ck_assert(loops_find(&rig->loops, &rig->arena, ir_find(rig->module, "f")));
    struct dependences *dependences = &rig->dependences;
    ck_assert(dependences_open(dependences, &rig->alias, &rig->loops, rig->loops.all.items[0]));

    struct reference **references = dependences->references.items;
    rig->answer = dependence_between(dependences, references[0], references[1], WINDOW);
    ck_assert_int_eq(dependence_between(dependences, references[1], references[0], WINDOW),
                     rig->answer);
    build_check(rig);
}

static void rig_close(struct rig *rig)
{
    LLVMDisposeBuilder(rig->builder);
    dependences_close(&rig->dependences);
    alias_forget(&rig->alias);
    arena_release(&rig->arena);
    ir_dispose(rig->module);
}

static uint64_t value_of(int number, const uint64_t *arguments)
{
    return number >= NAMED ? arguments[number - NAMED] : (uint64_t)(int64_t)number;
}

static uint64_t address_at(const struct pattern *pattern, const uint64_t *arguments, uint64_t row,
                           uint64_t column)
{
    return arguments[pattern->base] + value_of(pattern->offset, arguments) +
           row * value_of(pattern->row_stride, arguments) +
           column * value_of(pattern->column_stride, arguments);
}

/* Whether the two meet in different rows of one window; if `unaligned`, in different columns too.
 */
static bool do_meet(const struct nest_case *nest, const uint64_t *arguments, bool unaligned)
{
    uint64_t columns = value_of(nest->columns, arguments);
    uint64_t count = arguments[ROWS] * columns;
    for (uint64_t first = 0; first < count; first++) {
        for (uint64_t second = 0; second < count; second++) {
            uint64_t distance =
                address_at(&nest->store, arguments, first / columns, first % columns) -
                address_at(&nest->load, arguments, second / columns, second % columns);
            int64_t lead = llabs((int64_t)(first / columns - second / columns));
            if (distance + 3 < 7 && lead > 0 && lead < WINDOW &&
                (!unaligned || first % columns != second % columns)) {
                return true;
            }
        }
    }
    return false;
}

/* Runs the check by letting a builder that stands nowhere fold it. */
static LLVMValueRef fold(LLVMBuilderRef builder, LLVMValueRef value, const uint64_t *arguments)
{
    if (LLVMIsAArgument(value)) {
        unsigned index = 0;
        while (LLVMGetParam(LLVMGetParamParent(value), index) != value) {
            index++;
        }
        LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
        return LLVMConstInt(LLVMInt64TypeInContext(context), arguments[index], false);
    }
    if (!LLVMIsAInstruction(value)) {
        return value;
    }

    LLVMValueRef left = fold(builder, LLVMGetOperand(value, 0), arguments);
    if (LLVMIsAFreezeInst(value) || LLVMIsAPtrToIntInst(value)) {
        return left;
    }
    LLVMValueRef right = fold(builder, LLVMGetOperand(value, 1), arguments);
    return LLVMIsAICmpInst(value)
               ? LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), left, right, "")
               : LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(value), left, right, "");
}

/* Arrays lie around address zero, so their ranges wrap. Now and then a stride wraps too. */
static void draw_arguments(uint64_t *state, uint64_t *arguments)
{
    for (size_t index = 0; index < PARAMETER_COUNT; index++) {
        arguments[index] = random_below(state, 81) - 40;
    }
    arguments[ROWS] = 1 + random_below(state, 5);
    arguments[COLUMNS] = 1 + random_below(state, 6);
    arguments[X] += random_below(state, 8) == 0 ? UINT64_C(1) << 63 : 0;
}

START_TEST(no_answer_and_no_check_hides_a_dependence)
{
    const struct nest_case *nest = &cases[_i];
    struct rig rig;
    rig_open(&rig, nest, no_extras);
    enum dependence answer = rig.answer;
    ck_assert_int_eq(answer, nest->expected);

    uint64_t state = 1;
    size_t meetings = 0;
    size_t passings = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        uint64_t arguments[PARAMETER_COUNT];
        draw_arguments(&state, arguments);
        bool meet = do_meet(nest, arguments, answer == DEPENDENCE_ALIGNED);
        bool is_cleared =
            answer != DEPENDENCE_POSSIBLE && !LLVMIsNull(fold(rig.builder, rig.passes, arguments));
        if (meet && is_cleared) {
            ck_abort_msg("sample %zu", sample);
        }
        meetings += meet;
        passings += is_cleared;
    }
    ck_assert((meetings > 0) == (answer >= DEPENDENCE_CHECKABLE));
    ck_assert(answer == DEPENDENCE_POSSIBLE || passings > SAMPLES / 10);
    rig_close(&rig);
}

static const struct nest_case two_arrays = {
    {P, 0, 64, 4}, {Q, 0, 64, 4}, NAMED + COLUMNS, DEPENDENCE_CHECKABLE};

START_TEST(a_counter_that_steps_over_its_bound_fails_the_check)
{
    struct extras extras = no_extras;
    extras.column_step = 2;
    struct rig rig;
    rig_open(&rig, &two_arrays, extras);

    for (uint64_t columns = 2; columns < 8; columns++) {
        uint64_t arguments[PARAMETER_COUNT] = {
            [P] = 4096, [Q] = 8192, [ROWS] = 4, [COLUMNS] = columns};
        ck_assert_int_eq(LLVMIsNull(fold(rig.builder, rig.passes, arguments)), columns % 2);
    }
    rig_close(&rig);
}

#define DECLARE_SCOPE "call void @llvm.experimental.noalias.scope.decl(metadata !2)"

static const struct {
    const char *before, *inside;
    enum dependence expected;
} scopes[] = {
    {DECLARE_SCOPE, "", DEPENDENCE_NONE},
    {"", DECLARE_SCOPE, DEPENDENCE_CHECKABLE},
    {"", "", DEPENDENCE_CHECKABLE},
};

START_TEST(a_scope_separates_rows_only_if_it_opens_before_the_nest)
{
    struct rig rig;
    rig_open(&rig, &two_arrays,
             (struct extras){scopes[_i].before, scopes[_i].inside, ", !alias.scope !2",
                             ", !noalias !2", 1});
    ck_assert_int_eq(rig.answer, scopes[_i].expected);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, no_answer_and_no_check_hides_a_dependence, cases);
    tcase_add_test(tests, a_counter_that_steps_over_its_bound_fails_the_check);
    add_table_test(tests, a_scope_separates_rows_only_if_it_opens_before_the_nest, scopes);
}
