/* Sets up the move of `%load` to the instruction marked `!place`, or else to the entry's end. */
#ifndef SPECULATE_SAFETY_RIG_H
#define SPECULATE_SAFETY_RIG_H

#include "harness/ir.h"
#include "harness/suite.h"
#include "speculate/safety/safety.h"

/* A branch that nothing is known of, with code above it and code that it guards. */
#define GUARDED(above, below) \
    above " br i1 %c, label %then, label %end then: " below " br label %end end:"

#define LOAD(pointer) " %load = load i32, ptr " pointer ", align 4 "
#define AT(name, base, bytes) \
    " %" name " = getelementptr inbounds i8, ptr " base ", i64 " #bytes " "
#define LOAD_AT(base, bytes) AT("address", base, bytes) LOAD("%address")
#define LOAD_ELEMENT(type) \
    " %address = getelementptr inbounds i32, ptr @g, " type " %index" LOAD("%address")
#define TOUCH(pointer) " load i32, ptr " pointer ", align 4 "
#define PLACE ", !place !{} "

/* Holds pointers into itself. */
struct rig {
    LLVMModuleRef module;
    struct settings settings;
    struct module_analysis analysis;
    struct alias_analysis alias;
    struct arena arena;
    struct cfg cfg;
    LLVMValueRef chain[16];
    struct speculation speculation;
};

static inline LLVMModuleRef rig_parse(const char *body)
{
    return ir_parse_format(
        "define void @f(ptr %%p, ptr %%q, ptr noalias %%r, ptr align 8 dereferenceable(16) %%sure,"
        "    ptr dereferenceable(16) %%loose, ptr align 8 dereferenceable_or_null(16) %%maybe,"
        "    ptr align 16 dereferenceable(16) %%line, ptr align 8 byval([2 x i64]) %%copy,"
        "    i64 %%i, i32 %%k, i8 %%b, i64 noundef %%n, i1 %%c) {"
        "entry: %s ret void }"
        "@g = global [16 x i32] zeroinitializer, align 16 "
        "@other = internal global [16 x i32] zeroinitializer "
        "@bytes = constant [256 x i32] zeroinitializer "
        "@declared = external global [4 x i32] "
        "@unsized = external global [0 x i32] "
        "@__stop_hooks = external global i32 "
        "@absolute = external global i32, !absolute_symbol !{i64 0, i64 256} "
        "@optional = extern_weak global i32 "
        "@weak = weak global [4 x i32] zeroinitializer "
        "@placed = global i32 0, section \".init.data\" "
        "@paged = global [2048 x i32] zeroinitializer, align 4096 "
        "@pool = internal global [2048 x i32] zeroinitializer "
        "@local = thread_local global i32 0 "
        "declare void @unknown() "
        "declare void @free(ptr) nounwind willreturn nosync memory(argmem: readwrite) "
        "declare void @quiet(ptr) nounwind willreturn nosync nofree memory(argmem: readwrite) "
        "declare void @stalls() nosync nofree memory(none) "
        "declare align 8 ptr @calloc(i64, i64) allocsize(0, 1) "
        "declare align 4 dereferenceable(4) ptr @lookup() "
        "!0 = !{!\"domain\"} !1 = !{!\"scope\", !0} !2 = !{!1} "
        "!3 = !{!\"root\"} !4 = !{!\"int\", !3, i64 0} !5 = !{!\"float\", !3, i64 0}",
        body);
}

static inline bool rig_is_available(const struct rig *rig, LLVMValueRef instruction)
{
    LLVMValueRef place = rig->speculation.place;
    for (LLVMValueRef later = place; later; later = LLVMGetNextInstruction(later)) {
        if (later == instruction) {
            return false;
        }
    }
    return cfg_dominates(cfg_node_of(&rig->cfg, LLVMGetInstructionParent(instruction)),
                         cfg_node_of(&rig->cfg, LLVMGetInstructionParent(place)));
}

static inline void rig_collect_chain(struct rig *rig, LLVMValueRef user)
{
    for (int index = 0; index < LLVMGetNumOperands(user); index++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, index));
        if (operand && !rig_is_available(rig, operand) &&
            !speculation_moves(&rig->speculation, operand)) {
            rig_collect_chain(rig, operand);
            rig->chain[rig->speculation.chain_count++] = operand;
        }
    }
}

static inline void rig_open(struct rig *rig, const char *body)
{
    *rig = (struct rig){.module = rig_parse(body)};
    LLVMValueRef function = ir_find(rig->module, "f");
    rig->analysis = module_analysis_for(rig->module, &rig->settings);
    alias_initialize(&rig->alias, &rig->analysis);
    ck_assert(cfg_build(&rig->cfg, &rig->arena, function));

    LLVMValueRef place = ir_find_instruction(rig->module, "place");
    rig->speculation = (struct speculation){
        .alias = &rig->alias,
        .cfg = &rig->cfg,
        .load = ir_find(rig->module, "load"),
        .place = place ? place : LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)),
        .chain = rig->chain,
    };
    rig_collect_chain(rig, rig->speculation.load);
}

static inline void rig_close(struct rig *rig)
{
    alias_forget(&rig->alias);
    arena_release(&rig->arena);
    ir_dispose(rig->module);
}

#define assert_reason(name, actual, expected)                                        \
    do {                                                                             \
        caif_reason given = (actual);                                                \
        ck_assert_msg(given == (expected), "%s: %s", name, caif_reason_name(given)); \
    } while (0)

#endif
