#include "speculate/hints/names.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/module.h"
#include "speculate/hints/condition.h"
#include "speculate/hints/debug.h"
#include "speculate/hints/label.h"

enum {
    MOST_VALUES = 16, /* That one walk visits. */
    MOST_DEPTH = 5,   /* Operands between a test and the farthest of them. */

    /* A mark has the source's own words. It lacks only what gave a variable its value. */
    DEPTH_BEYOND_MARK = 1,
};

/* It goes breadth first, so that the nearest words are the ones that fit. */
struct walk {
    struct step {
        LLVMValueRef value;
        unsigned depth;
    } steps[MOST_VALUES];
    size_t count;
    unsigned most_depth;
};

static void visit(struct walk *walk, LLVMValueRef value, unsigned depth)
{
    bool may_have_name =
        !LLVMIsAConstant(value) || LLVMIsAGlobalValue(value) || LLVMIsAConstantExpr(value);
    if (walk->count == MOST_VALUES || depth > walk->most_depth || !may_have_name) {
        return;
    }
    for (size_t index = 0; index < walk->count; index++) {
        if (walk->steps[index].value == value) {
            return;
        }
    }
    walk->steps[walk->count++] = (struct step){value, depth};
}

static void visit_range(struct walk *walk, struct step step, unsigned first, unsigned end)
{
    for (unsigned index = first; index < end && index < MOST_VALUES; index++) {
        visit(walk, LLVMGetOperand(step.value, index), step.depth + 1);
    }
}

/* A function's name says more than its arguments, and an array's more than the index. */
static void visit_operands(struct walk *walk, struct step step)
{
    LLVMOpcode opcode = ir_opcode(step.value);
    if (opcode == LLVMCall || opcode == LLVMInvoke) {
        LLVMValueRef callee = LLVMGetCalledValue(step.value);
        if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee)) {
            visit_range(walk, step, 0, LLVMGetNumArgOperands(step.value));
        } else {
            visit(walk, callee, step.depth);
        }
    } else if (opcode == LLVMGetElementPtr || opcode == LLVMLoad) {
        visit(walk, LLVMGetOperand(step.value, 0), step.depth + 1);
    } else if (opcode && opcode != LLVMAlloca) {
        visit_range(walk, step, opcode == LLVMSelect, (unsigned)LLVMGetNumOperands(step.value));
    }
}

/* Debug information is read only for a `debugged_branch`, which may be NULL. */
static void add_sources(struct words *words, LLVMValueRef instruction, unsigned most_depth,
                        LLVMValueRef debugged_branch)
{
    struct walk walk = {.most_depth = most_depth};
    visit_operands(&walk, (struct step){instruction, 0});
    for (size_t index = 0; index < walk.count; index++) {
        label_add_words(words, walk.steps[index].value);
        if (debugged_branch) {
            debug_add_words(words, walk.steps[index].value, debugged_branch);
        }
        visit_operands(&walk, walk.steps[index]);
    }
}

void names_add_sources(struct words *words, LLVMValueRef instruction)
{
    add_sources(words, instruction, MOST_DEPTH, NULL);
}

/* What is known of a test or of a whole condition. */
struct reading {
    struct words words;
    const char *shape;
    bool yes_value;
};

/* A name such as `c` says nothing. */
static bool has_long_word(const struct words *words)
{
    size_t index = 0;
    while (index < words->count && !words->items[index][1]) {
        index++;
    }
    return index < words->count;
}

/* Without a mark, a test's own name is that of a flag. LLVM adds ".not" when it inverts one. */
static struct label label_of_flag(LLVMValueRef test)
{
    size_t length;
    const char *name = LLVMGetValueName2(test, &length);
    bool is_inverted = length > 0 && strstr(name, ".not");

    struct label label = {.is_opposite = condition_yes_value(test) == is_inverted};
    label_add_words(&label.result, test);
    return label;
}

/*
 * A test that is all that remains of `is_empty()` must read like a call to that function. Where the
 * result is true on the sources' "no", the two sets of words contradict each other, and one must
 * go.
 */
static struct reading read_test(struct test test, LLVMValueRef debugged_branch)
{
    struct label label;
    bool is_marked = label_read(test.value, &label);
    if (!is_marked) {
        label = label_of_flag(test.value);
    }
    add_sources(&label.sources, test.value, is_marked ? DEPTH_BEYOND_MARK : MOST_DEPTH,
                debugged_branch);
    if (debugged_branch) {
        debug_add_words(&label.sources, test.value, debugged_branch);
    }

    bool yes_value = condition_yes_value(test.value) != test.is_negated;
    bool prefers_result =
        has_long_word(&label.result) && (is_marked || !has_long_word(&label.sources));
    if (label.is_opposite && prefers_result) {
        return (struct reading){label.result, SHAPE_NONZERO, !yes_value};
    }

    struct reading reading = {
        .shape = is_marked && prefers_result ? SHAPE_NONZERO : condition_shape(test.value),
        .yes_value = yes_value,
    };
    if (!label.is_opposite) {
        reading.words = label.result;
    }
    words_add_all(&reading.words, &label.sources);
    return reading;
}

/* The first test that has words decides what "yes" is. The others join it if they agree. */
static struct reading read_condition(LLVMValueRef branch)
{
    bool reads_debug = LLVMInstructionGetDebugLoc(branch) &&
                       !label_is_marked(LLVMGetGlobalParent(ir_function_of(branch)));
    struct condition condition = condition_split(LLVMGetCondition(branch));
    struct reading whole = {.yes_value = true};
    for (size_t index = 0; index < condition.test_count; index++) {
        struct reading part = read_test(condition.tests[index], reads_debug ? branch : NULL);
        if (index == 0 || (whole.words.count == 0 && part.words.count > 0)) {
            whole = part;
        } else if (part.yes_value == whole.yes_value) {
            words_add_all(&whole.words, &part.words);
        }
    }
    if (condition.test_count > 1) {
        whole.shape = condition.needs_all == whole.yes_value ? "is:all" : "is:any";
    }
    return whole;
}

static struct bag make_bag(struct arena *arena, const struct reading *reading)
{
    size_t count = reading->words.count;
    const char **items = count > 0 ? ARENA_NEW(arena, const char *, count + 1) : NULL;
    for (size_t index = 0; items && index < count; index++) {
        const char *word = reading->words.items[index];
        items[index] = arena_copy_text(arena, word, strlen(word));
    }
    if (!items || arena->exhausted) {
        return (struct bag){0};
    }

    size_t place = count;
    for (; place > 0 && strcmp(items[place - 1], reading->shape) > 0; place--) {
        items[place] = items[place - 1];
    }
    items[place] = reading->shape;
    return (struct bag){items, count + 1};
}

struct branch_words names_of_branch(struct arena *arena, LLVMValueRef branch)
{
    struct reading reading = read_condition(branch);
    return (struct branch_words){make_bag(arena, &reading), reading.yes_value ? 0 : 1};
}
