/*
 * Address arithmetic against an interpreter. Each seed makes a loop of random integer operations,
 * runs it on random arguments, and checks every distance and alias answer against the addresses
 * that really arose. The types are narrow and the numbers sit near their limits, so that wrapping
 * is common.
 */
#include <caif/alias.h>
#include <caif/pairs.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/ir.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "support/common.h"

enum {
    BATCHES = 10,
    LOOPS_PER_BATCH = 30,
    RUNS = 30,
    ITERATIONS = 4,
    /* The values of a loop: first the arguments, then the phis, then the operations. */
    FIRST_PHI = 3,
    FIRST_OPERATION = 6,
    VALUES = 40,
};

enum operation {
    ADD,
    SUB,
    MUL,
    SHL,
    OR,
    XOR,
    AND,
    LSHR,
    ASHR,
    TRUNC,
    SEXT,
    ZEXT
};

static const char *const mnemonics[] = {"add", "sub",  "mul",  "shl",   "or",   "xor",
                                        "and", "lshr", "ashr", "trunc", "sext", "zext"};
static const unsigned widths[] = {8, 16, 64};

struct node {
    enum operation operation;
    unsigned width;
    int left;          /* For a phi, the value on the back edge. */
    int right;         /* Negative for the constant. */
    uint64_t constant; /* For a phi, its start. */
    bool signed_flag;  /* nsw, disjoint or nneg. */
    bool unsigned_flag;
};

struct number {
    uint64_t bits;
    bool is_poison;
};

/* Holds any sum or product of two 64-bit numbers, if it is checked for overflow. */
__extension__ typedef __int128 exact;

struct loop {
    uint64_t random;
    struct node nodes[VALUES];
    struct number values[VALUES];
};

static uint64_t pick(struct loop *loop, uint64_t bound)
{
    return random_below(&loop->random, bound);
}

static uint64_t wrap(uint64_t bits, unsigned width)
{
    return bits & (UINT64_MAX >> (64 - width));
}

static exact read_as(uint64_t bits, unsigned width, bool is_signed)
{
    return is_signed && (bits >> (width - 1)) ? bits - ((exact)1 << width) : bits;
}

/* Near zero, or near a power of two. */
static uint64_t pick_number(struct loop *loop, unsigned width)
{
    uint64_t centre =
        pick(loop, 3) ? 0 : UINT64_C(1) << (pick(loop, 2) ? width - 1 : pick(loop, width));
    return wrap(centre + pick(loop, 8) - 3, width);
}

static void pick_operands(struct loop *loop, int index, int left)
{
    struct node *node = &loop->nodes[index];
    node->left = left;
    node->width = loop->nodes[left].width;
    node->right = (int)pick(loop, index);
    node->constant = pick_number(loop, node->width);
    node->signed_flag = pick(loop, 2);
    node->unsigned_flag = pick(loop, 3) == 0;

    bool is_shift = node->operation == SHL || node->operation == LSHR || node->operation == ASHR;
    if (is_shift) {
        node->constant = pick(loop, 2) ? 1 + pick(loop, 2) : node->width / 2;
    }
    if (is_shift || loop->nodes[node->right].width != node->width) {
        node->right = -1;
    }
}

static void pick_operation(struct loop *loop, int index)
{
    struct node *node = &loop->nodes[index];
    node->operation = pick(loop, 4) ? pick(loop, COUNT_OF(mnemonics)) : ADD;
    pick_operands(loop, index, (int)pick(loop, index));

    unsigned width = widths[pick(loop, COUNT_OF(widths))];
    if (node->operation >= TRUNC) {
        enum operation extension = pick(loop, 2) ? SEXT : ZEXT;
        node->operation = width == node->width ? XOR : width < node->width ? TRUNC : extension;
        node->right = -1;
        node->width = width;
    }
}

/* The first operations are the increments of the phis. */
static void generate(struct loop *loop)
{
    const int phis = FIRST_OPERATION - FIRST_PHI;
    for (int index = 0; index < FIRST_OPERATION; index++) {
        unsigned width = widths[pick(loop, COUNT_OF(widths))];
        loop->nodes[index] = (struct node){
            .width = width, .left = index + phis, .constant = pick_number(loop, width)};
    }
    for (int index = FIRST_OPERATION; index < FIRST_OPERATION + phis; index++) {
        loop->nodes[index].operation = pick(loop, 4) ? ADD : SUB;
        pick_operands(loop, index, index - phis);
    }
    for (int index = FIRST_OPERATION + phis; index < VALUES; index++) {
        pick_operation(loop, index);
    }
}

static void print_operation(FILE *text, const struct loop *loop, int index)
{
    const struct node *node = &loop->nodes[index];
    fprintf(text, "%%v%d = %s ", index, mnemonics[node->operation]);
    if (node->operation <= SHL || node->operation == TRUNC) {
        fprintf(text, "%s%s", node->unsigned_flag ? "nuw " : "", node->signed_flag ? "nsw " : "");
    } else if (node->signed_flag && (node->operation == OR || node->operation == ZEXT)) {
        fputs(node->operation == OR ? "disjoint " : "nneg ", text);
    }

    fprintf(text, "i%u %%v%d", loop->nodes[node->left].width, node->left);
    if (node->operation >= TRUNC) {
        fprintf(text, " to i%u\n", node->width);
    } else if (node->right >= 0) {
        fprintf(text, ", %%v%d\n", node->right);
    } else {
        fprintf(text, ", %lld\n", (long long)read_as(node->constant, node->width, true));
    }
}

/* The loop, with a byte loaded from %p at each of its values. */
static LLVMModuleRef compile(const struct loop *loop)
{
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    ck_assert_ptr_nonnull(text);

    fputs("define void @f(ptr %p", text);
    for (int index = 0; index < FIRST_PHI; index++) {
        fprintf(text, ", i%u %%v%d", loop->nodes[index].width, index);
    }
    fputs(") { entry: br label %loop loop:\n", text);
    for (int index = FIRST_PHI; index < FIRST_OPERATION; index++) {
        const struct node *phi = &loop->nodes[index];
        fprintf(text, "%%v%d = phi i%u [%lld, %%entry], [%%v%d, %%loop]\n", index, phi->width,
                (long long)read_as(phi->constant, phi->width, true), phi->left);
    }
    for (int index = FIRST_OPERATION; index < VALUES; index++) {
        print_operation(text, loop, index);
    }
    for (int index = 0; index < VALUES; index++) {
        fprintf(text, "%%p%d = getelementptr i8, ptr %%p, i%u %%v%d ", index,
                loop->nodes[index].width, index);
        fprintf(text, "%%a%d = load i8, ptr %%p%d\n", index, index);
    }
    fputs("br label %loop }", text);
    fclose(text);

    LLVMModuleRef module = ir_parse(source);
    free(source);
    return module;
}

/* The mathematical result. A product too large to hold still has its low 64 bits right. */
static exact compute(enum operation operation, exact left, exact right)
{
    exact product;
    switch (operation) {
    case ADD:
        return left + right;
    case SUB:
        return left - right;
    case MUL:
    case SHL:
        (void)__builtin_mul_overflow(left, operation == MUL ? right : (exact)1 << right, &product);
        return product;
    case OR:
        return left | right;
    case XOR:
        return left ^ right;
    case AND:
        return left & right;
    case LSHR:
    case ASHR:
        return left >> right;
    default:
        return left;
    }
}

static struct number evaluate(const struct loop *loop, const struct node *node)
{
    struct number left = loop->values[node->left];
    struct number right =
        node->right >= 0 ? loop->values[node->right] : (struct number){node->constant, false};
    unsigned width = loop->nodes[node->left].width;
    exact as_signed =
        compute(node->operation, read_as(left.bits, width, true), read_as(right.bits, width, true));
    exact as_unsigned = compute(node->operation, left.bits, right.bits);

    bool is_signed = node->operation == ASHR || node->operation == SEXT;
    struct number result = {wrap((uint64_t)(is_signed ? as_signed : as_unsigned), node->width),
                            left.is_poison || right.is_poison};
    if (node->operation <= SHL || node->operation == TRUNC) {
        result.is_poison |=
            node->signed_flag && as_signed != read_as(result.bits, node->width, true);
        result.is_poison |= node->unsigned_flag && as_unsigned != result.bits;
    } else if (node->signed_flag) {
        result.is_poison |= node->operation == OR && (left.bits & right.bits) != 0;
        result.is_poison |= node->operation == ZEXT && as_signed < 0;
    }
    return result;
}

static void run_iteration(struct loop *loop, bool is_first)
{
    for (int index = 0; index < VALUES; index++) {
        const struct node *node = &loop->nodes[index];
        if (index >= FIRST_OPERATION) {
            loop->values[index] = evaluate(loop, node);
        } else if (is_first) {
            uint64_t bits = index < FIRST_PHI ? pick_number(loop, node->width) : node->constant;
            loop->values[index] = (struct number){bits, false};
        } else if (index >= FIRST_PHI) {
            loop->values[index] = loop->values[node->left];
        }
    }
}

/* What the library says of the loads at two values. */
struct claim {
    caif_alias_result relation;
    bool has_distance;
    uint64_t distance_bytes;
};

static int index_of(LLVMValueRef load)
{
    size_t length;
    return (int)strtol(LLVMGetValueName2(load, &length) + 1, NULL, 10);
}

static void collect_relations(LLVMModuleRef module, struct claim claims[VALUES][VALUES])
{
    LLVMValueRef loads[VALUES];
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
    for (int tail = 0; tail < VALUES; tail++) {
        char name[16];
        snprintf(name, sizeof name, "a%d", tail);
        loads[tail] = ir_find(module, name);
        for (int head = 0; head < tail; head++) {
            if (caif_alias_query(alias, loads[head], loads[tail], &claims[head][tail].relation) !=
                CAIF_OK) {
                ck_abort_msg("%s", caif_alias_error(alias));
            }
        }
    }
    caif_alias_destroy(alias);
}

static void collect_distances(LLVMModuleRef module, struct claim claims[VALUES][VALUES])
{
    caif_pairs *pairs;
    ck_assert_int_eq(caif_pairs_create(module, NULL, &pairs), CAIF_OK);
    ck_assert_int_eq(caif_pairs_scan(pairs, LLVMGetLastBasicBlock(ir_find(module, "f"))), CAIF_OK);
    for (caif_pair pair = {.size = sizeof pair}; caif_pairs_next(pairs, &pair);) {
        struct claim *claim = &claims[index_of(pair.head)][index_of(pair.tail)];
        claim->has_distance = true;
        claim->distance_bytes = pair.distance_bytes;
    }
    caif_pairs_destroy(pairs);
}

static bool holds(struct claim claim, uint64_t distance_bytes)
{
    return claim.relation != (distance_bytes == 0 ? CAIF_ALIAS_NO : CAIF_ALIAS_MUST) &&
           (!claim.has_distance || claim.distance_bytes == distance_bytes);
}

static uint64_t offset_of(const struct loop *loop, int index)
{
    return (uint64_t)read_as(loop->values[index].bits, loop->nodes[index].width, true);
}

/* Gives the number of distances that the iteration confirmed. */
static size_t check_iteration(const struct loop *loop, struct claim claims[VALUES][VALUES],
                              int seed)
{
    size_t confirmed = 0;
    for (int tail = 0; tail < VALUES; tail++) {
        for (int head = 0; head < tail; head++) {
            if (loop->values[head].is_poison || loop->values[tail].is_poison) {
                continue;
            }
            if (!holds(claims[head][tail], offset_of(loop, tail) - offset_of(loop, head))) {
                ck_abort_msg("seed %d: wrong about %%v%d and %%v%d", seed, head, tail);
            }
            confirmed += claims[head][tail].has_distance;
        }
    }
    return confirmed;
}

static size_t check_loop(int seed)
{
    struct loop loop = {.random = seed};
    generate(&loop);

    struct claim claims[VALUES][VALUES] = {0};
    LLVMModuleRef module = compile(&loop);
    collect_relations(module, claims);
    collect_distances(module, claims);
    ir_dispose(module);

    size_t confirmed = 0;
    for (int step = 0; step < RUNS * ITERATIONS; step++) {
        run_iteration(&loop, step % ITERATIONS == 0);
        confirmed += check_iteration(&loop, claims, seed);
    }
    return confirmed;
}

START_TEST(every_claim_holds_when_the_loop_runs)
{
    size_t confirmed = 0;
    for (int index = 0; index < LOOPS_PER_BATCH; index++) {
        confirmed += check_loop(_i * LOOPS_PER_BATCH + index);
    }
    ck_assert_uint_gt(confirmed, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_claim_holds_when_the_loop_runs, 0, BATCHES);
}
