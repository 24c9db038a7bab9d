/* Dominators and loop trees, on graphs small enough to work out by hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/cfg.h"
#include "ir/loops.h"

/* Blocks have one-letter names, and `a` is the entry. */
static const struct {
    const char *body;
    const char *dominators; /* The immediate dominator of a, b, c...; '-' for an unreachable one. */
    const char *loops;      /* Header, latch or '?', block count, '!' if irreducible, (children). */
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
     "aabcde", "be4(cc1 dd1 ) "},
    /* Three deep, and the middle loop's latch is also the outer one's. */
    {"a: br label %b  b: br label %c  c: br label %d  d: br i1 %x, label %d, label %e "
     "e: br i1 %x, label %c, label %b",
     "aabcd", "be4(ce3(dd1 ) ) "},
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
        for (size_t other = 0; other < cfg.count; other++) {
            const struct cfg_node *above = node;
            while (above->order > other) {
                above = above->dominator;
            }
            ck_assert(cfg_dominates(cfg.nodes[other], node) == (above->order == other));
        }
    }
    ck_assert_str_eq(dominators, graphs[_i].dominators);

    arena_release(&arena);
    ir_dispose(module);
}

static void print_loop(FILE *stream, const struct loops *loops, const struct loop *loop)
{
    ck_assert(loops_around(loops, loop->header) == loop && loop->blocks.items[0] == loop->header);
    ck_assert_uint_eq(loop->depth, loop->parent ? loop->parent->depth + 1 : 1);
    (void)fprintf(stream, "%c%c%zu%s%s", letter(loop->header), letter(loop->latch),
                  loop->blocks.count, loop->has_inner_cycle ? "!" : "",
                  loop->children.count ? "(" : "");
    for (size_t index = 0; index < loop->children.count; index++) {
        print_loop(stream, loops, loop->children.items[index]);
    }
    (void)fputs(loop->children.count ? ") " : " ", stream);
}

START_TEST(natural_loops_form_a_tree)
{
    LLVMModuleRef module = parse_graph(_i);
    struct arena arena = {0};
    struct loops loops;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "graph")));

    char found[32] = "";
    FILE *stream = fmemopen(found, sizeof found, "w");
    for (size_t index = 0; index < loops.all.count; index++) {
        if (!loops.all.items[index]->parent) {
            print_loop(stream, &loops, loops.all.items[index]);
        }
    }
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_str_eq(found, graphs[_i].loops);

    arena_release(&arena);
    ir_dispose(module);
}

static const struct {
    int depth;
    size_t loop_count;
} nests[] = {{256, 256}, {257, 0}};

START_TEST(a_nest_past_the_limit_is_not_described)
{
    char *body;
    size_t body_bytes;
    FILE *stream = open_memstream(&body, &body_bytes);
    for (int level = 0; level < nests[_i].depth; level++) {
        fprintf(stream, "h%d: br label %%h%d\n", level, level + 1);
        fprintf(stream, "l%d: br i1 %%x, label %%h%d, label %%l%d\n", level + 1, level, level);
    }
    fprintf(stream, "h%d: br label %%l%d\n", nests[_i].depth, nests[_i].depth);
    ck_assert_int_eq(fclose(stream), 0);
    LLVMModuleRef module =
        ir_parse_format("define void @nest(i1 %%x) { br label %%h0 %s l0: ret void }", body);
    free(body);

    struct arena arena = {0};
    struct loops loops;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "nest")));
    ck_assert_uint_eq(loops.all.count, nests[_i].loop_count);
    arena_release(&arena);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, each_reachable_block_gets_its_immediate_dominator, graphs);
    add_table_test(tests, natural_loops_form_a_tree, graphs);
    add_table_test(tests, a_nest_past_the_limit_is_not_described, nests);
}
