/* Dominators and innermost loops, on graphs small enough to work out by hand. */
#include <stdio.h>
#include <string.h>

#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/cfg.h"
#include "ir/loops.h"

/* Blocks have one-letter names, and `a` is the entry. */
static const struct {
    const char *body;
    const char *dominators; /* The immediate dominator of a, b, c...; '-' for an unreachable one. */
    const char *loops;      /* Header, latch or '?', block count, and '!' for an inner cycle. */
} graphs[] = {
    {"a: ret void", "a", ""},
    {"a: br i1 %x, label %b, label %c  b: br label %d  c: br label %d  d: ret void", "aaaa", ""},
    {"a: br label %b  b: br i1 %x, label %b, label %c  c: ret void", "aab", "bb1 "},
    /* A loop with a diamond in it. */
    {"a: br label %b  b: br i1 %x, label %c, label %d  c: br label %e  d: br label %e "
     "e: br i1 %x, label %b, label %f  f: ret void",
     "aabbbe", "be4 "},
    /* Two loops in a row, inside a third. */
    {"a: br label %b  b: br label %c  c: br i1 %x, label %c, label %d "
     "d: br i1 %x, label %d, label %e  e: br i1 %x, label %b, label %f  f: ret void",
     "aabcde", "cc1 dd1 "},
    /* Two back edges. */
    {"a: br label %b  b: br i1 %x, label %b, label %c  c: br i1 %x, label %b, label %d "
     "d: ret void",
     "aabc", "b?2 "},
    /* A cycle with two entries is no natural loop. */
    {"a: br i1 %x, label %b, label %c  b: br label %c  c: br label %b", "aaa", ""},
    /* The same cycle inside a natural loop. */
    {"a: br label %b  b: br i1 %x, label %c, label %d  c: br label %d "
     "d: br i1 %x, label %c, label %e  e: br label %b",
     "aabbd", "be4! "},
    /* Unreachable blocks form no loop and join none. */
    {"a: br label %b  b: br label %c  c: br label %b  d: br i1 %x, label %d, label %c", "aab-",
     "bc2 "},
};

static LLVMModuleRef parse_graph(int index)
{
    return ir_parse_format("define void @graph(i1 %%x) { %s }", graphs[index].body);
}

static char letter(LLVMBasicBlockRef block)
{
    return (char)(block ? LLVMGetBasicBlockName(block)[0] : '?');
}

START_TEST(each_reachable_block_gets_its_immediate_dominator)
{
    LLVMModuleRef module = parse_graph(_i);
    struct arena arena = {0};
    struct cfg cfg;
    ck_assert(cfg_build(&cfg, &arena, ir_find(module, "graph")));

    char dominators[8] = {0};
    memset(dominators, '-', LLVMCountBasicBlocks(ir_find(module, "graph")));
    for (size_t order = 0; order < cfg.count; order++) {
        const struct cfg_node *node = cfg.nodes[order];
        dominators[(size_t)(letter(node->block) - 'a') % sizeof dominators] =
            letter(node->dominator->block);
        ck_assert(cfg_dominates(node->dominator, node));
        ck_assert(order == 0 || !cfg_dominates(node, node->dominator));
    }
    ck_assert_str_eq(dominators, graphs[_i].dominators);

    arena_release(&arena);
    ir_dispose(module);
}

START_TEST(only_innermost_natural_loops_are_listed)
{
    LLVMModuleRef module = parse_graph(_i);
    struct arena arena = {0};
    struct loops loops;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "graph")));

    char found[32] = "";
    for (size_t index = 0; index < loops.innermost.count; index++) {
        const struct loop *loop = loops.innermost.items[index];
        size_t length = strlen(found);
        (void)snprintf(found + length, sizeof found - length, "%c%c%zu%s ", letter(loop->header),
                       letter(loop->latch), loop->blocks.count, loop->has_inner_cycle ? "!" : "");
    }
    ck_assert_str_eq(found, graphs[_i].loops);

    arena_release(&arena);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, each_reachable_block_gets_its_immediate_dominator, graphs);
    add_table_test(tests, only_innermost_natural_loops_are_listed, graphs);
}
