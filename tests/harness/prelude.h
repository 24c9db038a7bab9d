/* Declarations and metadata that the tables of alias and hoisting cases share. */
#ifndef HARNESS_PRELUDE_H
#define HARNESS_PRELUDE_H

#include "harness/ir.h"

/* Parses `body` as the start of a function with parameters of every useful kind. */
static inline LLVMModuleRef parse_body(const char *body)
{
    return ir_parse_format(
        "define void @f(ptr %%p, ptr %%q, ptr noalias %%r, ptr noalias %%s, ptr byval(i64) %%copy,"
        "               i64 %%i, i64 %%j, i32 %%k, i32 %%n, i1 %%c) {"
        "entry: %s ret void }"
        "@g = global [4 x i32] zeroinitializer "
        "@h = external global i32 "
        "@table = constant [4 x i32] zeroinitializer "
        "@fixed = alias i32, ptr @g "
        "@weak = weak alias i32, ptr @g "
        "declare void @unknown(...) "
        "declare ptr @source() "
        "declare noalias ptr @malloc(i64) nounwind willreturn memory(inaccessiblemem: readwrite) "
        "declare void @returns(...) nounwind willreturn "
        "declare void @quiet(...) nounwind willreturn nosync "
        "declare i32 @pure(...) nounwind willreturn memory(none) "
        "declare i32 @reads(...) nounwind willreturn memory(read) "
        "declare void @touches(ptr nocapture) nounwind willreturn nosync memory(argmem: readwrite) "
        /* Scopes one and two share a domain, and three has its own. */
        "!0 = !{!\"domain\"} !1 = !{!\"one\", !0} !2 = !{!\"two\", !0} "
        "!3 = !{!\"other domain\"} !4 = !{!\"three\", !3} "
        /* char, int, float, struct pair {int, int}, struct outer {float, pair}, and a twin. */
        "!10 = !{!\"root\"} !11 = !{!\"char\", !10, i64 0} "
        "!12 = !{!\"int\", !11, i64 0} !13 = !{!\"float\", !11, i64 0} "
        "!14 = !{!\"pair\", !12, i64 0, !12, i64 4} !15 = !{!\"outer\", !13, i64 0, !14, i64 4} "
        "!16 = !{!\"twin\", !12, i64 0, !12, i64 4} "
        "!17 = !{!\"other root\"} !18 = !{!\"float\", !17, i64 0}",
        body);
}

#define TBAA_CHAR ", !tbaa !{!11, !11, i64 0} "
#define TBAA_INT ", !tbaa !{!12, !12, i64 0} "
#define TBAA_FLOAT ", !tbaa !{!13, !13, i64 0} "
#define TBAA_PAIR_0 ", !tbaa !{!14, !12, i64 0} "
#define TBAA_PAIR_4 ", !tbaa !{!14, !12, i64 4} "
#define TBAA_OUTER_8 ", !tbaa !{!15, !12, i64 8} "
#define TBAA_TWIN_0 ", !tbaa !{!16, !12, i64 0} "
#define TBAA_FOREIGN ", !tbaa !{!18, !18, i64 0} "

#endif
