/* The words that symbols and branches give, and how a module keeps and counts them. */
#include "speculate/hints/names.h"

#include <caif/names.h>
#include <caif/profile.h>
#include <stdlib.h>

#include "harness/allocation.h"
#include "harness/ir.h"
#include "harness/suite.h"
#include "support/writer.h"

static const struct {
    const char *symbol;
    const char *words;
} symbols[] = {
    {"canOpen", "can open"},
    {"is_valid", "is valid"},
    {"XMLParser", "parser xml"},
    {"parseXML", "parse xml"},
    {"MAX_SIZE", "max size"},
    {"__utf8ToUTF16", "to utf"},
    {"aB", "a b"},
    {"size_SIZE_Size", "size"},
    {"_42", ""},
    {"anextraordinarilylongwordwithoutanybreak", "anextraordinarilylongwordwith"},
    {"z_y_x_w_v_u_t_s_r_q_p_o_n_m", "o p q r s t u v w x y z"},

    /* From the compilers. c++filt says what they stand for. */
    {"_Z7canOpenP4File", "can open"},
    {"_ZL8is_validi", "is valid"},
    {"_ZN2io4File7canOpenEv", "can open"},
    {"_ZN2ioL6failedEv", "failed"},
    {"_ZNKSt6vectorIiSaIiEE5emptyEv", "empty"},
    {"_ZNK5Eigen6MatrixIfLin1ELi16ELi0EE4rowsEv", "rows"},
    {"_ZN3BoxILN2io4ModeE1EA16_cE6isFullEv", "full is"},
    {"_ZN4File4nameB5cxx11Ev", "name"},
    {"_ZSt4findIPiiET_S1_S1_RKT0_", "find"},
    {"_ZZ4mainE11error_count", "count error"},
    {"_ZNK4FilecvbEv", ""},
    {"_ZN4core3str8is_ascii17h0123456789abcdefE", "ascii is"},
};

START_TEST(a_symbol_splits_into_sorted_words)
{
    struct words words = {0};
    words_add_symbol(&words, symbols[_i].symbol, strlen(symbols[_i].symbol));

    char text[256] = "";
    struct writer writer = {text, sizeof text, 0};
    for (size_t index = 0; index < words.count; index++) {
        put(&writer, "%s%s", index > 0 ? " " : "", words.items[index]);
    }
    ck_assert_str_eq(text, symbols[_i].words);
}

/* Each copy has no byte to spare, so that a sanitizer sees any step past its end. */
START_TEST(a_symbol_that_is_cut_anywhere_gives_only_letters)
{
    for (size_t length = 1; length < strlen(symbols[_i].symbol); length++) {
        char *copy = memcpy(malloc(length), symbols[_i].symbol, length);
        struct words words = {0};
        words_add_symbol(&words, copy, length);
        free(copy);
        for (size_t index = 0; index < words.count; index++) {
            const char *word = words.items[index];
            ck_assert_uint_eq(strspn(word, "abcdefghijklmnopqrstuvwxyz"), strlen(word));
        }
    }
}

#define FUNCTION                                                                   \
    "target triple = \"riscv64-unknown-linux-gnu\"\n"                              \
    "@scan.depth = internal global i32 0\n"                                        \
    "declare i32 @can_open(i32)\n"                                                 \
    "define void @f(ptr %%file, i32 %%size, i32 %%n, float %%gain, i1 %%done) {\n" \
    "%s\n"                                                                         \
    "  br i1 %%cmp, label %%first, label %%second, !branch !{}\n"                  \
    "first:\n  ret void\nsecond:\n  ret void\n}\n"

static const struct {
    const char *code;
    const char *words;
    unsigned yes_edge;
} conditions[] = {
    /* Each test, and its inverse. */
    {"%cmp = icmp ne ptr %file, null", "file is:nonnull", 0},
    {"%cmp = icmp eq ptr %file, null", "file is:nonnull", 1},
    {"%cmp = icmp sgt i32 %size, -1", "is:positive size", 0},
    {"%cmp = icmp slt i32 %size, 0", "is:positive size", 1},
    {"%cmp = icmp uge i32 %size, %n", "is:greater n size", 0},
    {"%cmp = icmp ult i32 %size, %n", "is:greater n size", 1},
    {"%cmp = fcmp ogt float %gain, 1.0", "gain is:real", 0},
    {"%cmp = fcmp ule float %gain, 1.0", "gain is:real", 1},
    {"%cmp = freeze i1 %done", "done is:nonzero", 0},
    {"%cmp = xor i1 %done, true", "done is:nonzero", 1},
    {"%cmp1 = icmp ne i32 %size, 0\n %cmp = select i1 %cmp1, i1 %done, i1 false",
     "done is:all size", 0},
    {"%cmp1 = icmp eq i32 %size, 0\n %not = xor i1 %done, true\n %cmp = or i1 %cmp1, %not",
     "done is:all size", 1},

    /* A test whose "yes" leads the other way adds no words. */
    {"%cmp1 = icmp eq i32 %size, 0\n %cmp = or i1 %done, %cmp1", "done is:any", 0},

    /* Where the words come from, without the compiler's own. */
    {"%call3.i = call i32 @can_open(i32 %size)\n %cmp = icmp eq i32 %call3.i, 7",
     "can is:unequal open", 1},
    {"%byte_count7.i = getelementptr i8, ptr %file, i64 4\n"
     "%arrayidx = getelementptr i32, ptr %byte_count7.i, i32 %size\n"
     "%1 = load i32, ptr %arrayidx\n %conv = sext i32 %1 to i64\n %cmp = icmp sgt i64 %conv, 9",
     "byte count file is:above", 0},
    {"%1 = load i32, ptr @scan.depth\n %cmp = icmp ne i32 %1, 0", "depth is:nonzero", 0},
    {"%1 = load i32, ptr null\n %cmp = icmp ne i32 %1, 0", "", 0},

    /* A test's own name counts if it agrees with its sources, or if they say nothing. */
    {"%busy = icmp ne i32 %size, 0\n %cmp = freeze i1 %busy", "busy is:nonzero size", 0},
    {"%zero = icmp eq i32 %size, 0\n %cmp = freeze i1 %zero", "is:nonzero size", 1},
    {"%failed = icmp slt i32 %n, 0\n %cmp = freeze i1 %failed", "failed is:nonzero", 0},
    {"%failed.not = icmp sgt i32 %n, -1\n %cmp = freeze i1 %failed.not", "failed is:nonzero", 1},
};

START_TEST(a_branch_has_its_words_and_its_way_to_yes)
{
    LLVMModuleRef module = ir_parse_format(FUNCTION, conditions[_i].code);
    struct arena arena = {0};
    struct branch_words found = names_of_branch(&arena, ir_find_instruction(module, "branch"));

    char text[256] = "";
    struct writer writer = {text, sizeof text, 0};
    for (size_t index = 0; index < found.bag.count; index++) {
        put(&writer, "%s%s", index > 0 ? " " : "", found.bag.words[index]);
    }
    ck_assert_str_eq(text, conditions[_i].words);
    ck_assert_uint_eq(found.yes_edge, conditions[_i].yes_edge);
    arena_release(&arena);
    ir_dispose(module);
}

START_TEST(a_cycle_of_phis_ends_the_walk)
{
    LLVMModuleRef module = ir_parse_format(FUNCTION, "br label %loop\n"
                                                     "loop:\n"
                                                     "%cmp = phi i1 [%done, %0], [%not, %loop]\n"
                                                     "%not = xor i1 %cmp, true\n"
                                                     "br i1 %done, label %loop, label %after\n"
                                                     "after:");
    struct arena arena = {0};
    ck_assert_int_eq(caif_names_keep(module), CAIF_OK);
    ck_assert(bag_has(names_of_branch(&arena, ir_find_instruction(module, "branch")).bag, "done"));
    arena_release(&arena);
    ir_dispose(module);
}

START_TEST(names_are_kept_once)
{
    LLVMModuleRef module = ir_parse_format(FUNCTION, "%cmp = icmp ne i32 %size, %n");
    ck_assert_int_eq(caif_names_keep(module), CAIF_OK);
    LLVMValueRef test = ir_find(module, "[n,size]");

    LLVMSetValueName2(ir_find(module, "size"), "other", strlen("other"));
    ck_assert_int_eq(caif_names_keep(module), CAIF_OK);
    ck_assert_ptr_eq(ir_find(module, "[n,size]"), test);
    ck_assert_int_eq(caif_names_keep(NULL), CAIF_ERROR_ARGUMENT);
    ir_dispose(module);
}

START_TEST(a_module_counts_its_branches_or_stays_as_it_was)
{
    caif_profile *profile;
    ck_assert_int_eq(caif_profile_create(&profile), CAIF_OK);
    LLVMModuleRef module = ir_parse_format(FUNCTION, conditions[0].code);
    ck_assert_int_eq(caif_profile_instrument_branches(profile, module, "counts", ""),
                     CAIF_ERROR_ARGUMENT);

    char *before = ir_print(module);
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        allocation_fail_at(number);
        caif_status status = caif_profile_instrument_branches(profile, module, "counts", "f");
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);

        char *after = ir_print(module);
        ck_assert_int_eq(strcmp(after, before) == 0, has_failed);
        LLVMDisposeMessage(after);
    }
    LLVMDisposeMessage(before);
    ck_assert_uint_gt(number, 3);
    ir_verify(module);
    ck_assert_int_eq(caif_profile_instrument(profile, module, "counts"), CAIF_ERROR_STATE);
    ir_dispose(module);
    caif_profile_destroy(profile);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_symbol_splits_into_sorted_words, symbols);
    add_table_test(tests, a_symbol_that_is_cut_anywhere_gives_only_letters, symbols);
    add_table_test(tests, a_branch_has_its_words_and_its_way_to_yes, conditions);
    tcase_add_test(tests, a_cycle_of_phis_ends_the_walk);
    tcase_add_test(tests, names_are_kept_once);
    tcase_add_test(tests, a_module_counts_its_branches_or_stays_as_it_was);
}
