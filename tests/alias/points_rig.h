/* Solves a module that a test spells out, and asks about its values by name. */
#ifndef ALIAS_POINTS_RIG_H
#define ALIAS_POINTS_RIG_H

#include "alias/points/points.h"
#include "harness/ir.h"
#include "harness/suite.h"

#define EVERY_STAGE ((struct points_options){true, true, 500})

struct rig {
    LLVMModuleRef module;
    struct points *points;
};

static inline struct rig rig_solve(LLVMModuleRef module, struct points_options options)
{
    struct ir_module ir = ir_module_describe(module);
    struct rig rig = {module, points_solve(&ir, options)};
    ck_assert_ptr_nonnull(rig.points);
    return rig;
}

/* A module in which `body` is that of an exported function, with some globals to play with. */
static inline LLVMModuleRef rig_parse(const char *globals, const char *body)
{
    return ir_parse_format("@x = internal global [8 x i64] zeroinitializer\n"
                           "@y = internal global [8 x i64] zeroinitializer\n"
                           "@slot = internal global [4 x ptr] zeroinitializer\n"
                           "declare ptr @outside(ptr)\n"
                           "declare noalias ptr @malloc(i64)\n"
                           "declare i32 @personality(...)\n"
                           "%s\n"
                           "define void @f(ptr %%unknown, i64 %%n, i1 %%c) "
                           "personality ptr @personality { entry:\n%s\nret void }",
                           globals, body);
}

static inline void rig_close(struct rig rig)
{
    points_destroy(rig.points);
    ir_dispose(rig.module);
}

static inline points_place rig_place(struct rig rig, const char *name)
{
    return points_place_of(rig.points, ir_find(rig.module, name));
}

/* The stage that separates a word at each of two pointers. The order must not matter. */
static inline enum points_stage rig_separate(struct rig rig, const char *first, const char *second)
{
    points_place left = rig_place(rig, first);
    points_place right = rig_place(rig, second);
    enum points_stage stage = points_separate(rig.points, left, 8, right, 8);
    ck_assert_int_eq(points_separate(rig.points, right, 8, left, 8), stage);
    return stage;
}

#endif
