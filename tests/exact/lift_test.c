/* What the lifter says of a function: its blocks, copies, slots and boundaries, or why it cannot.
 */
#include "exact/lifted.h"
#include "harness/suite.h"

#define COMPILED "\n.ident \"GCC: (GNU) 12\"\n"
#define FRAME(body) "f: addi sp, sp, -32\n" body "\naddi sp, sp, 32; ret\n"
#define CALLER(body) FRAME("sd ra, 24(sp)\n" body "\nld ra, 24(sp)")
#define MARKED_SPILL "sd a0, 8(sp) # 8-byte Spill\n"
#define MARKED_RELOAD "ld a1, 8(sp) # 8-byte Reload\n"

enum {
    NO_FACTS = 0,
    STANDARD = CAIF_FACT_STANDARD_CONVENTION,
};

static const struct routine *lift(struct sample *sample, const char *text, unsigned facts)
{
    const struct routine *routine = lift_sample(sample, text, facts, 0);
    ck_assert_msg(routine, "skipped: %s", sample->reason);
    return routine;
}

static register_mask mask_of(const char *names)
{
    register_mask mask = 0;
    for (struct span rest = span_of(names); peek(&rest);) {
        int number = register_number(take_word(&rest));
        ck_assert_int_ne(number, NO_REGISTER);
        mask |= register_bit((unsigned)number);
    }
    return mask;
}

/* Each block is its length, `*` and its weight unless that is 1, and `>` and each successor. */
static const struct {
    const char *text;
    const char *graph;
} graphs[] = {
    {"f: ret\ng: ret", "1"},
    {CALLER("call g; fence; mv a0, a1"), "1>1 2>2 1>3 3>4 1"},
    {"f: li a1, 0\nloop: addi a0, a0, -1; bnez a0, loop; ret", "1>1 2*8>2>1 1"},
    {"f: li a1, 0\n1: li a2, 4\n2: addi a2, a2, -1; bnez a2, 2b; bnez a0, 1b; beqz a1, 1f\n"
     "li a0, 1\n1: ret",
     "1>1 1*8>2 2*64>3>2 1*8>4>1 1>5>6 1>6 1"},
    {"f: beqz a1, 1f; addi a2, a2, 1; j 2f\n1: addi a3, a3, 1\n2: addi a0, a0, -1; bnez a0, f; ret",
     "1*8>1>2 2*4>3 1*4>3 2*8>4>0 1"},
    {"f: beqz a1, 1f; addi a0, a0, -1; j f\n1: ret", "1*8>1>2 2*8>0 1"},
    {"f: call g\ndone: ret", "1>1 1"},
    {"f: jr a0\n.section .rodata\n.dword .L1, .L2\n.text\n.L1: ret\n.L2: ret" COMPILED,
     "1>1>2 1 1"},
    {"f: call g; ret\n.L9: call h\n.section .gcc_except_table\n.uleb128 .L9" COMPILED,
     "1>1>2 1 1>2"},
    {"f: ret\n.word 1, 2", "1"},
};

START_TEST(blocks_have_their_edges_and_weights)
{
    struct sample sample;
    const struct routine *routine = lift(&sample, graphs[_i].text, NO_FACTS);
    struct diagnostic graph = {""};
    for (size_t index = 0; index < routine->block_count; index++) {
        const struct routine_block *block = &routine->blocks[index];
        diagnostic_append(&graph, "%s%zu", index ? " " : "", block->count);
        if (block->weight != 1) {
            diagnostic_append(&graph, "*%u", (unsigned)block->weight);
        }
        for (size_t edge = 0; edge < block->successor_count; edge++) {
            diagnostic_append(&graph, ">%u", block->successors[edge]);
        }
    }
    ck_assert_str_eq(graph.message, graphs[_i].graph);
    sample_release(&sample);
}

static const struct {
    const char *text;
    unsigned facts;
    size_t copy_count;
    size_t slot_count;
} copiers[] = {
    {"f: mv a1, a0; addi a2, a1, 0; add a3, zero, a2; fmv.d fa0, fa1; ret", STANDARD, 4, 0},
    {"f: mv a0, sp; mv a1, zero; mv s0, a2; sext.w a3, a4; addi a5, a5, %lo(x); ret", STANDARD, 0,
     0},
    {"f: fmv.s fa0, fa1; ret", STANDARD, 0, 0},
    {"f: fmv.s fa0, fa1; ret" COMPILED, STANDARD, 1, 0},
    {".attribute arch, \"rv64imafc_zdinx\"\nf: fmv.s fa0, fa1; ret" COMPILED, STANDARD, 0, 0},

    /* Unmarked spills. */
    {FRAME("sd a0, 8(sp); ld a1, 8(sp)"), FREEST_FACTS, 2, 1},
    {FRAME("sd a0, 8(sp); ld a1, 8(sp)"), NO_FACTS, 2, 1},
    {FRAME("sd a0, 8(sp); ld a1, 8(sp)") COMPILED, STANDARD, 0, 0},
    {".file \"f.c\"\n" FRAME("sd a0, 8(sp); ld a1, 8(sp)"), STANDARD, 0, 0},
    {FRAME("sd a0, 8(sp); lr.d a2, (a3); sc.d a2, a2, (a3); ld a1, 8(sp)") COMPILED, FREEST_FACTS,
     0, 0},
    {FRAME("sw a0, 8(sp); lw a1, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("fsw fa0, 8(sp); flw fa1, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("fsw fa0, 8(sp); flw fa1, 8(sp)") COMPILED, FREEST_FACTS, 2, 1},
    {FRAME("sd a0, 8(sp); lw a1, 12(sp); ld a2, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 8(sp); fld fa0, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("sd zero, 8(sp); ld a1, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("ld a1, 8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, -8(sp); ld a1, -8(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 32(sp); ld a1, 32(sp)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 8(sp); addi a2, sp, 8; ld a1, 0(a2)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 8(sp); add a2, sp, a1; ld a1, 0(a2)"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 8(sp); sd sp, 0(a1); ld a1, 8(sp)"), FREEST_FACTS, 0, 0},
    {"f: addi sp, sp, -16; sd a0, 8(sp); tail g", FREEST_FACTS, 0, 0},

    /* A callee reads its arguments, and whatever they point at. */
    {CALLER("sd a0, 0(sp); call g") COMPILED, FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 0(sp); ecall"), FREEST_FACTS, 0, 0},
    {FRAME("sd a0, 0(sp); fence; ld a1, 0(sp)") COMPILED, FREEST_FACTS, 2, 1},
    {CALLER("sd a0, 0(sp); call g; ld a1, 0(sp)"), FREEST_FACTS, 0, 0},
    {CALLER("sd a0, 0(sp); call g; ld a1, 0(sp)") COMPILED, FREEST_FACTS, 2, 1},
    {CALLER("sd a0, 8(sp); addi a0, sp, 8; call g; ld a1, 8(sp)") COMPILED,
     FREEST_FACTS | CAIF_FACT_PRIVATE_FRAME, 0, 0},
    {CALLER("sd a0, 8(sp); addi t4, sp, 8; call g; ld a1, 8(sp)") "g: ret" COMPILED,
     CAIF_FACT_NO_VOLATILE | STANDARD, 0, 0},

    /* Marked ones. */
    {FRAME(MARKED_SPILL MARKED_RELOAD), NO_FACTS, 2, 1},
    {CALLER(MARKED_SPILL "addi a0, sp, 16; call g\n" MARKED_RELOAD) COMPILED, STANDARD, 2, 1},
    {FRAME(MARKED_SPILL "ld a1, 8(sp)") COMPILED, STANDARD, 0, 0},
    {FRAME(MARKED_SPILL "sub sp, sp, a2; add sp, sp, a2\n" MARKED_RELOAD), STANDARD, 0, 0},
    {FRAME("sd s0, 8(sp) # 8-byte Spill\nld s0, 8(sp) # 8-byte Reload"), FREEST_FACTS, 0, 0},
};

START_TEST(only_what_moves_a_whole_private_value_is_a_copy)
{
    struct sample sample;
    const struct routine *routine = lift(&sample, copiers[_i].text, copiers[_i].facts);
    size_t copy_count = 0;
    for (size_t number = 0; number < routine->block_count; number++) {
        const struct routine_block *block = &routine->blocks[number];
        for (size_t index = 0; index < block->count; index++) {
            copy_count += (block->instructions[index].flags & MACHINE_COPY) != 0;
        }
    }
    ck_assert_uint_eq(copy_count, copiers[_i].copy_count);
    ck_assert_uint_eq(routine->slot_count, copiers[_i].slot_count);
    sample_release(&sample);
}

#define SAVER CALLER("sd s1, 16(sp); call g; li a3, 1; call g; ld s1, 16(sp)") COMPILED

static const struct {
    const char *text;
    unsigned facts;
    size_t block;
    const char *read;
    const char *not_read;
} boundaries[] = {
    {"f: ret", NO_FACTS, 0, "ra a0 a1 fa0 s0 fs11 t0 ft0", "a2 fa7"},
    {"f: ret", STANDARD, 0, "ra a0 a1 fa0 s0 fs11", "a2 t0 ft0"},
    {"f: tail g", STANDARD, 0, "ra a7 fa7 t2 s0", "t0"},
    {"f: beqz a0, g; ret", NO_FACTS, 0, "ra a7 t6", ""},
    {"f: addi a0, a0, 1", STANDARD, 0, "a0 a7 s0", ""},
    {"f: tail .L1\n.L1: ret", STANDARD, 0, "t1 t2", "a0"},
    {"f: ecall; ret", STANDARD, 0, "ra a7 t6 s0", ""},
    {SAVER, NO_FACTS, 2, "a2 a3 t0 s1 s2", ""},
    {SAVER, STANDARD, 1, "a0 a7 t2 s2", "s1 t0"},
    {SAVER, STANDARD, 2, "a0 a1 a3 s2", "a2 t2 s1"},

    /* clang passes a static function arguments in temporaries, which it may pass on. */
    {"f: li t3, 1; fmv.d ft0, fa0; li t0, 1; call g; ret\ng: ret" COMPILED, STANDARD, 0, "t3 ft0",
     "t0"},
    {"f: li t3, 1; call g; ret\n.globl g\ng: ret" COMPILED, STANDARD, 0, "a0", "t3"},
    {"f: call g; ret\ng: call f; ret" COMPILED, STANDARD, 0, "t3 ft0", ""},
    {"f: li t3, 1; jalr t1; ret\n.type g, @function\ng: ret\n.data\n.quad g" COMPILED, STANDARD, 0,
     "t3", ""},

    /* Outlined code. */
    {"f: mv a1, a0; jr t0" COMPILED, STANDARD, 0, "t1 t3 ft0", ""},

    /* A person's temporaries die at a return, unless anything shows that a caller wants them. */
    {"f: mv t0, a0; addi a0, t0, 1; ret", NO_FACTS, 0, "t1", "t0"},
    {"f: mv t0, a0; addi a0, t0, 1; ret" COMPILED, NO_FACTS, 0, "t0", ""},
    {"f: mv t0, a0; addi t1, t0, 1; ret", NO_FACTS, 0, "t1", "t0"},
    {"f: mv t0, t1; addi a0, t0, 1; ret", NO_FACTS, 0, "t0", ""},
    {"f: mv t0, a0; addi a0, t0, 1; ret\ng: jalr a5; mv a0, t0; ret", NO_FACTS, 0, "t0", ""},
    {".globl f, g\nf: mv t0, a0; mv a2, t0; addi a0, a2, 1; ret\n"
     "g: call f; j .L1\n.L1: mv a0, a2; ret",
     NO_FACTS, 0, "t0 a2", ""},

    /* The unwinder finds s1 in its register on the path that does not save it. */
    {CALLER("bnez a0, .L1; call abort\n.L1: sd s1, 16(sp); call g; ld s1, 16(sp)") COMPILED,
     STANDARD, 2, "s1", ""},
};

START_TEST(a_boundary_reads_what_code_out_of_sight_may)
{
    struct sample sample;
    const struct routine *routine = lift(&sample, boundaries[_i].text, boundaries[_i].facts);
    const struct routine_block *block = &routine->blocks[boundaries[_i].block];
    const struct machine_instruction *last = &block->instructions[block->count - 1];
    ck_assert(last->flags & MACHINE_OPAQUE && last->flags & MACHINE_PINNED);
    ck_assert_uint_eq(mask_of(boundaries[_i].read) & ~last->reads, 0);
    ck_assert_uint_eq(mask_of(boundaries[_i].not_read) & last->reads, 0);
    sample_release(&sample);
}

START_TEST(a_goto_out_of_a_callee_restores_no_register)
{
    struct sample sample;
    const struct routine *routine =
        lift(&sample, CALLER("sd s1, 16(sp); lla a0, .L1; call g\n.L1: ld s1, 16(sp)") COMPILED,
             STANDARD);
    const struct routine_block *block = &routine->blocks[1];
    ck_assert(block->instructions[block->count - 1].writes & mask_of("s1"));
    sample_release(&sample);
}

static const struct {
    const char *text;
    unsigned facts;
    const char *allocatable;
    const char *not_allocatable;
} lenders[] = {
    {"f: li t0, 1; ret", STANDARD, "t0 t6 a7 ft0", "ra sp gp tp s0 fs0"},
    {"f: li t0, 1; ret", NO_FACTS, "t0 a7", "t6 ft0"},
    {".globl f\nf: li t0, 1; ret" COMPILED, NO_FACTS, "t0", "a7 t6"},
    {"f: li t0, 1; ret\n.globl g\ng: tail f\n.globl f" COMPILED, NO_FACTS, "t0", "a7 t6"},
    {SAVER, STANDARD, "ra s1", "s2"},
    {FRAME("sd s1, 0(sp); .cfi_offset s1, -32; sd s2, 8(sp); addi sp, sp, -16\n"
           ".cfi_offset s2, -24; addi sp, sp, 16; ld s1, 0(sp); ld s2, 8(sp)"),
     STANDARD, "s1", "s2"},
    {CALLER("sd s0, 16(sp); addi s0, sp, 32; ld s0, 16(sp)"), STANDARD, "ra", "s0"},
};

START_TEST(only_registers_that_no_caller_counts_on_are_allocatable)
{
    struct sample sample;
    const struct routine *routine = lift(&sample, lenders[_i].text, lenders[_i].facts);
    ck_assert_uint_eq(mask_of(lenders[_i].allocatable) & ~routine->allocatable, 0);
    ck_assert_uint_eq(mask_of(lenders[_i].not_allocatable) & routine->allocatable, 0);
    sample_release(&sample);
}

static const struct {
    const char *text;
    const char *reason;
} doubts[] = {
    {"f: li a0, 1\n.rept 2\naddi a0, a0, 1\n.endr\nret", "hides its extent"},
    {"f: beqz a0, .+8; li a0, 1; ret", "hides its extent"},
    {CALLER("call __stack_chk_fail"), "stack protector"},
    {CALLER("call _setjmp"), "return twice"},
    {CALLER("la a5, _setjmp; jalr a5"), "return twice"},
    {CALLER(".L1: auipc a5, %got_pcrel_hi(vfork); ld a5, %pcrel_lo(.L1)(a5); jalr a5"), "twice"},
    {CALLER("ld t1, .L1; jalr t1") ".data\n.L1: .quad __sigsetjmp" COMPILED, "return twice"},
    {"f: mv a0, a1\n.option norvc\nret", "compression is off"},
    {"f: mv t0, ra; .cfi_register ra, t0; mv a0, a1; jr t0", "an unwinder looks"},
    {"f: li a0, 1\n.L1: ret\n.globl g\ng: j .L1", "unknown place"},
    {"f: 1: auipc a0, %pcrel_hi(x); addi a0, a0, %pcrel_lo(1b); ret", "where one of"},
    {"f: ret; li a0, 1; ret", "nothing in it reaches"},
    {"f: ret\n.type f.cold, @function\nf.cold: ret" COMPILED, "cold part"},
    {"f: li a0, 1\n.section .text.g\ng: ret\n.text\nret", "middle of it"},
    {".include \"x\"\nf: ret", "included file"},
};

START_TEST(a_doubtful_function_is_skipped_with_its_reason)
{
    struct sample sample;
    ck_assert_ptr_null(lift_sample(&sample, doubts[_i].text, FREEST_FACTS, 0));
    ck_assert_msg(strstr(sample.reason, doubts[_i].reason), "%s", sample.reason);
    sample_release(&sample);
}

static const struct {
    const char *text;
    unsigned bytes;
} lengths[] = {
    {"f: mv a0, a1; ret", 2},
    {"f: addi a0, a1, 1; ret", 4},
    {"f: addi a0, a0, %lo(x); ret", 4},
    {"f: lla a0, x; ret", 8},
    {".option norvc\nf: mv a0, a1; ret", 4},
    {".attribute arch, \"rv64i2p1_m2p0_zicsr2p0\"\nf: mv a0, a1; ret", 4},
    {".attribute arch, \"rv64gc\"\nf: mv a0, a1; ret", 2},
    {"f: mv a0, a1; ret\n.option norvc\ng: ret", 2},
    {".option push; .option norvc; .option pop\nf: mv a0, a1; ret", 2},
    {".option norvc; .option push; .option rvc; .option pop\nf: mv a0, a1; ret", 4},
    {".option arch, +zbb, -c\nf: mv a0, a1; ret", 4},
    {".option arch, rv64g\nf: mv a0, a1; ret", 4},
    {".attribute arch, \"rv64g\"; .option arch, +c\nf: mv a0, a1; ret", 2},
};

START_TEST(an_instruction_has_the_length_that_the_assembler_gives_it)
{
    struct sample sample;
    const struct routine *routine = lift(&sample, lengths[_i].text, NO_FACTS);
    ck_assert_uint_eq(routine->blocks[0].instructions[0].decoded.length_bytes, lengths[_i].bytes);
    sample_release(&sample);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, blocks_have_their_edges_and_weights, graphs);
    add_table_test(tests, only_what_moves_a_whole_private_value_is_a_copy, copiers);
    add_table_test(tests, a_boundary_reads_what_code_out_of_sight_may, boundaries);
    tcase_add_test(tests, a_goto_out_of_a_callee_restores_no_register);
    add_table_test(tests, only_registers_that_no_caller_counts_on_are_allocatable, lenders);
    add_table_test(tests, a_doubtful_function_is_skipped_with_its_reason, doubts);
    add_table_test(tests, an_instruction_has_the_length_that_the_assembler_gives_it, lengths);
}
