/*
 * A file of assembly as the scheduler's text front end sees it: statements that point into the
 * text, the symbols that they name, and the functions and nodes that they form.
 *
 * passes.h lists the passes. Each fills in the fields that name it. The checker trusts what they
 * find, so each errs towards more live registers, shorter blocks and fewer private slots.
 */
#ifndef MACHINE_TEXT_LISTING_H
#define MACHINE_TEXT_LISTING_H

#include <caif/assembly.h>

#include "machine/block.h"
#include "machine/text/convention.h"
#include "machine/text/names.h"
#include "riscv/opcodes.h"

#define UNBOUNDED_REACH UINT32_MAX
#define UNKNOWN_OFFSET INT32_MIN

enum {
    SHORTEST_INSTRUCTION_BYTES = 2
};

enum symbol_flag {
    SYMBOL_LOCAL = 1 << 0,     /* Its name starts with .L, so no other file can see it. */
    SYMBOL_AMBIGUOUS = 1 << 1, /* A numeric label, or one defined twice or conditionally. */
    SYMBOL_FUNCTION = 1 << 2,  /* By its .type. */
    SYMBOL_GLOBAL = 1 << 3,
    SYMBOL_VARIANT = 1 << 4,  /* It has a calling convention of its own. */
    SYMBOL_ASSIGNED = 1 << 5, /* By .set or the like. */
    SYMBOL_CONSTANT = 1 << 6, /* At this point of the reading, it is `value`. */

    /* Who names it. Debugging sections do not count. */
    SYMBOL_BRANCHED_TO = 1 << 7,
    SYMBOL_CALLED = 1 << 8,
    SYMBOL_NAMES_AUIPC = 1 << 9, /* A %pcrel_lo. */
    SYMBOL_IN_REGISTER = 1 << 10,
    SYMBOL_IN_TABLE = 1 << 11,           /* Ordinary data, or something not understood. */
    SYMBOL_IN_EXCEPTION_TABLE = 1 << 12, /* A landing pad, or an end of a range of calls. */
    SYMBOL_IN_OTHER_SECTION = 1 << 13,   /* Perhaps a table of instructions to patch or fix up. */
    SYMBOL_ALIASED = 1 << 14,            /* The value of another symbol. */

    SYMBOL_ADDRESS_TAKEN =
        SYMBOL_IN_REGISTER | SYMBOL_IN_TABLE | SYMBOL_IN_OTHER_SECTION | SYMBOL_ALIASED,
};

struct symbol {
    struct span name;
    int64_t value;
    struct node *node;    /* flow: where its label is. */
    uint32_t number;      /* From 1, in order of appearance. */
    uint32_t flags;       /* enum symbol_flag */
    uint32_t reach_bytes; /* The largest offset that anything adds to it. */
    bool is_defined;
};

struct section {
    uint32_t reference; /* The symbol_flag that its data gives to symbols; 0 if it is debugging. */
    bool has_instructions;

    /* The state of whichever pass is walking the file. */
    uint32_t reach_bytes;
    struct node *last_node;
    bool runs_on;    /* Control passes on from its last instruction. */
    bool has_way_in; /* No jump or return has come since its last label or instruction. */
    const struct statement *location;
};

enum statement_kind {
    /* These may stand inside a block. */
    STATEMENT_INSTRUCTION,
    STATEMENT_PASSIVE_LABEL, /* labels: no control arrives at it. */
    STATEMENT_LOCATION,      /* .loc */
    STATEMENT_FILE,          /* .file */
    STATEMENT_UNWIND,        /* A .cfi directive between instructions. */

    /* These end one. */
    STATEMENT_LABEL,
    STATEMENT_DIRECTIVE, /* It adds nothing that runs, but for padding. */
    STATEMENT_SECTION,   /* The last statement before a change of section. */
    STATEMENT_UNKNOWN,   /* It may read or write anything, and go anywhere. */
};

enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH,
    FLOW_JUMP, /* Indirect if there is no symbol. */
    FLOW_RETURN,
};

enum unwind_kind {
    UNWIND_OTHER,
    UNWIND_SAVE,    /* .cfi_offset */
    UNWIND_RESTORE, /* .cfi_restore */
    UNWIND_FRAME,   /* .cfi_def_cfa and its kin */
    UNWIND_REMEMBER,
};

enum statement_flag {
    STARTS_LINE = 1 << 0,
    ENDS_LINE = 1 << 1,
    IS_MACRO = 1 << 2,     /* It stands for several instructions. */
    IS_VERBATIM = 1 << 3,  /* Its spelling allows no other operands. */
    IS_GLUED = 1 << 4,     /* The head of a packed pair. */
    IS_FROZEN = 1 << 5,    /* Something depends on its address. */
    IS_IRREGULAR = 1 << 6, /* It may hide a label, even the start of another function. */
    IS_MARKED_SPILL = 1 << 7,

    /* frame: what an access reaches. */
    AT_FRAME_OFFSET = 1 << 8,     /* Exactly `frame_offset`, below the caller's stack pointer. */
    ANYWHERE_IN_FRAME = 1 << 9,   /* An unknown part of the stack. */
    STORES_ENTRY_VALUE = 1 << 10, /* That of a register which the caller expects back. */
    IN_SAVE_SLOT = 1 << 11,
    IN_SPILL_SLOT = 1 << 12,

    IS_ALIAS = 1 << 13, /* An assignment whose value is not simply an offset from `.`. */

    NAMES_VARIABLE = 1 << 14,      /* By its comment, it accesses an object of the program. */
    MAKES_FRAME_ADDRESS = 1 << 15, /* frame: it puts that of `frame_offset` in a register. */

    STAYS_LONG = 1 << 16,      /* The assembler shortens no instruction here. */
    RESERVES_MEMORY = 1 << 17, /* A barrier with an lr in it. */
    NAMES_KEEPER = 1 << 18,    /* .cfi_register: a caller's value is in another register. */
};

struct statement {
    uint32_t begin; /* The piece's `whole`, as offsets into the text. */
    uint32_t end;
    uint8_t kind;         /* enum statement_kind */
    uint8_t flow;         /* enum flow, of an instruction */
    uint8_t unwind;       /* enum unwind_kind; its register is `decoded.source1`. */
    uint32_t flags;       /* enum statement_flag */
    uint32_t reach_bytes; /* How far from it something may point that no label marks. */
    uint32_t relocation;  /* As in machine/block.h. */
    int32_t frame_offset; /* frame: of arithmetic on sp too, where it may be UNKNOWN_OFFSET. */

    /* Of a macro, only the unit and the registers hold, and `source3` is a second destination. */
    struct riscv_instruction decoded;

    union {
        struct symbol *symbol;         /* Of a label or an assignment; a transfer's target. */
        struct section *section;       /* The one that a change of section leaves. */
        const struct statement *label; /* labels: the one that travels with an auipc. */
    };
    union {
        register_mask live;     /* liveness: after an instruction, before what it calls. */
        register_mask mentions; /* The registers that an unknown statement names. */
        struct section *next_section;
    };
};

/* A run of statements that control enters at the top and leaves, calls aside, at the bottom. */
struct node {
    struct statement *begin;
    struct statement *end;
    struct function *function;
    struct section *section;
    struct node *next;   /* In its section. */
    struct node *target; /* Of its last instruction, if that is a label of the same function. */
    const struct statement *transfer; /* The branch, jump or return that ends it, or NULL. */
    int32_t stack_offset;             /* frame: that of sp at its start, or UNKNOWN_OFFSET. */
    bool is_entry;                    /* It starts with the function's label. */
    bool has_unknown_predecessor;
};

/* From one entry label to the next in the same section. */
struct function {
    struct node *first;
    unsigned facts;              /* enum caif_fact */
    register_mask written;       /* By its own instructions. */
    register_mask arguments;     /* Those that a compiler's call may pass it values in. */
    register_mask spent;         /* liveness: temporaries that die at its returns, unvouched. */
    register_mask results;       /* Those that a caller may want besides the standard ones. */
    register_mask cfa_registers; /* Those that its .cfi directives find the frame by. */
    bool is_irregular;           /* Its extent or its entries are not all known. */
    bool has_stack_protector;    /* It may call __stack_chk_fail. */
    bool has_frame_pointer;      /* frame */
    bool has_private_frame;      /* frame */
    bool has_closed_frame;       /* frame: not even a callee or a barrier has its address. */
};

struct listing {
    struct arena arena; /* A pass stops when this is exhausted, and run.c reports it. */
    struct span text;
    bool is_for_routines; /* Whole functions will be allocated anew. */
    struct names symbols;
    struct names mnemonics;
    uint32_t symbol_count;

    struct statement *statements;
    struct statement *statements_end;
    struct section *first_section;
    struct section *last_section;
    struct node *nodes;
    size_t node_count;

    uint64_t line_count;
    uint64_t instruction_count;
    uint32_t alias_reach_bytes; /* The largest offset that is added to an assigned symbol. */
    bool is_compiled;           /* A compiler has signed it with .ident. */
    bool has_few_registers;     /* RV64E. */
    bool names_source;          /* It has a .file, as even a compiler's unsigned output does. */
    bool lacks_double;          /* The target has no D extension. */
    bool builds_names;          /* A macro pastes names together, so any label may be used. */
    bool has_indirect_transfer;
    register_mask indirect_arguments; /* flow: those of its functions whose addresses are taken. */

    /* Why nothing in the file may change, or NULL; and where that shows. */
    const char *obstacle;
    const char *obstacle_position;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): each declares `name`. */
#define FOR_EACH_STATEMENT(name, node) \
    for (struct statement *name = (node)->begin; (name) < (node)->end; (name)++)

#define FOR_EACH_NODE(name, listing)                                                              \
    for (struct node *name = (listing)->nodes; (name) < (listing)->nodes + (listing)->node_count; \
         (name)++)

#define FOR_EACH_NODE_OF(name, owner)                                               \
    for (struct node *name = (owner)->first; (name) && (name)->function == (owner); \
         (name) = (name)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline struct span statement_text(const struct listing *listing,
                                         const struct statement *statement)
{
    return (struct span){listing->text.begin + statement->begin,
                         listing->text.begin + statement->end};
}

static inline void note_obstacle(struct listing *listing, const char *position,
                                 const char *obstacle)
{
    if (!listing->obstacle) {
        listing->obstacle = obstacle;
        listing->obstacle_position = position;
    }
}

static inline bool is_access(const struct statement *statement)
{
    return statement->kind == STATEMENT_INSTRUCTION &&
           (statement->decoded.unit == RISCV_UNIT_LOAD ||
            statement->decoded.unit == RISCV_UNIT_STORE);
}

/* The register that a load writes, or whose value a store writes. */
static inline unsigned data_register(const struct riscv_instruction *access)
{
    return access->unit == RISCV_UNIT_STORE ? access->source2 : access->destination;
}

static inline bool is_auipc(const struct statement *statement)
{
    return statement->kind == STATEMENT_INSTRUCTION && statement->decoded.opcode == RISCV_OP_AUIPC;
}

static inline register_mask instruction_reads(const struct statement *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    return register_bit(decoded->source1) | register_bit(decoded->source2) |
           (instruction->flags & IS_MACRO ? 0 : register_bit(decoded->source3));
}

static inline register_mask instruction_writes(const struct statement *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    return register_bit(decoded->destination) |
           (instruction->flags & IS_MACRO ? register_bit(decoded->source3) : 0);
}

static inline bool is_standard(const struct function *function)
{
    return function->facts & CAIF_FACT_STANDARD_CONVENTION;
}

/* `call t0, helper` and the like follow conventions of their own. */
static inline bool is_ordinary_call(const struct statement *call)
{
    return call->decoded.destination == RISCV_RA &&
           !(call->symbol && call->symbol->flags & SYMBOL_VARIANT);
}

/* In the large code model, even a static function is called through a register. */
static inline register_mask passed_by(const struct listing *listing, const struct statement *call)
{
    if (!call->symbol) {
        return PASSED_REGISTERS | listing->indirect_arguments;
    }
    return call->symbol->node ? call->symbol->node->function->arguments : PASSED_REGISTERS;
}

static inline bool has_label(const struct node *node, uint32_t uses)
{
    return node->begin->kind == STATEMENT_LABEL && node->begin->symbol->flags & uses;
}

static inline bool has_code(const struct node *node)
{
    FOR_EACH_STATEMENT (statement, node) {
        if (statement->kind == STATEMENT_INSTRUCTION) {
            return true;
        }
    }
    return false;
}

/* A caller in the same file may know what a function does with each register. */
static inline bool has_caller_in_file(const struct function *function)
{
    FOR_EACH_NODE_OF (node, function) {
        if (has_label(node, SYMBOL_CALLED | SYMBOL_BRANCHED_TO | SYMBOL_ALIASED) &&
            (node->is_entry || node->has_unknown_predecessor)) {
            return true;
        }
    }
    return false;
}

static inline bool falls_through(const struct node *node)
{
    return !node->transfer || node->transfer->flow == FLOW_BRANCH;
}

/* The node of the same function that one falls through to, or NULL. */
static inline struct node *fallen_into(const struct node *node)
{
    bool has_edge = falls_through(node) && node->next && node->next->function == node->function;
    return has_edge ? node->next : NULL;
}

#endif
