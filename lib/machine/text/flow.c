/*
 * Builds the control-flow graph and divides it into functions.
 *
 * An edge joins two nodes of one function. A transfer to anywhere else has no edge: liveness takes
 * its successor for unknown, and the node that it reaches, if any, has an unknown predecessor.
 */
#include <caif/assembly.h>

#include "machine/text/passes.h"

struct builder {
    struct listing *listing;
    const struct promises *promises;
    struct section *section;
    struct node *open; /* The node that the next statement joins, or NULL. */
};

static bool starts_function(const struct symbol *symbol)
{
    bool is_named = !(symbol->flags & SYMBOL_LOCAL) && !is_digit(*symbol->name.begin);
    return symbol->flags & (SYMBOL_FUNCTION | SYMBOL_GLOBAL | SYMBOL_CALLED) ||
           (is_named && symbol->flags & SYMBOL_ADDRESS_TAKEN);
}

/* A name that nothing in the file uses or runs into is there for a caller. */
static bool is_bare_function(const struct builder *builder, const struct symbol *symbol)
{
    return symbol->flags == 0 && !builder->section->has_way_in && !builder->listing->is_compiled &&
           !builder->listing->builds_names;
}

/* clang gives a function a second label, for calls that cannot be interposed. */
static bool is_second_name(const struct symbol *symbol, const struct node *previous)
{
    return span_ends_with(symbol->name, "$local") && previous && previous->is_entry &&
           previous->end - previous->begin == 1;
}

/* A person's helper, or code that other code runs into, may share any register with that code. */
static bool shares_registers(const struct builder *builder, const struct symbol *symbol)
{
    bool is_helper = !(symbol->flags & SYMBOL_GLOBAL) &&
                     symbol->flags & (SYMBOL_CALLED | SYMBOL_BRANCHED_TO | SYMBOL_ADDRESS_TAKEN);
    return !builder->listing->is_compiled && (is_helper || builder->section->runs_on);
}

/* A promise for the whole file does not show what a compiler agreed with itself. */
static register_mask find_arguments(const struct symbol *symbol, const unsigned *own_facts)
{
    bool is_private = symbol && !(symbol->flags & SYMBOL_GLOBAL) &&
                      symbol->flags & (SYMBOL_CALLED | SYMBOL_BRANCHED_TO | SYMBOL_IN_TABLE);
    bool is_vouched = own_facts && *own_facts & CAIF_FACT_STANDARD_CONVENTION;
    return is_private && !is_vouched ? PRIVATELY_PASSED_REGISTERS : PASSED_REGISTERS;
}

static struct function *start_function(struct builder *builder, struct node *first,
                                       const struct symbol *symbol)
{
    struct function *function = ARENA_NEW(&builder->listing->arena, struct function, 1);
    if (function) {
        const unsigned *facts =
            symbol ? names_find(&builder->promises->by_symbol, symbol->name) : NULL;
        function->first = first;
        function->facts = builder->promises->for_all | (facts ? *facts : 0);
        function->arguments = find_arguments(symbol, facts);
        if (symbol && symbol->flags & SYMBOL_FUNCTION && symbol->flags & SYMBOL_IN_TABLE) {
            builder->listing->indirect_arguments |= function->arguments;
        }
        first->has_unknown_predecessor = symbol && shares_registers(builder, symbol);
        function->results =
            first->has_unknown_predecessor || (symbol && symbol->flags & SYMBOL_VARIANT)
                ? EVERY_REGISTER
                : 0;
        function->cfa_registers = register_bit(RISCV_SP);
    }
    return function;
}

static bool open_node(struct builder *builder, struct statement *first)
{
    struct symbol *label = first->kind == STATEMENT_LABEL ? first->symbol : NULL;
    struct node *previous = builder->section->last_node;
    struct node *node = &builder->listing->nodes[builder->listing->node_count++];
    node->begin = first;
    node->section = builder->section;
    node->is_entry = label && (starts_function(label) || is_bare_function(builder, label));

    bool continues = previous && (!node->is_entry || is_second_name(label, previous));
    node->function = continues ? previous->function : start_function(builder, node, label);
    if (previous) {
        previous->next = node;
    }
    if (label) {
        label->node = node;
        builder->section->has_way_in = true;
        node->has_unknown_predecessor |=
            label->flags & SYMBOL_AMBIGUOUS || (builder->listing->builds_names && !node->is_entry);
    }
    builder->open = builder->section->last_node = node;
    return node->function;
}

static bool ends_node(const struct statement *statement)
{
    return statement->kind == STATEMENT_SECTION || statement->flow >= FLOW_BRANCH;
}

/* A person may compute an address in ra, and use `ret` as a jump. */
static bool may_aim_return(const struct listing *listing, const struct statement *instruction)
{
    return !listing->is_compiled && instruction->decoded.destination == RISCV_RA &&
           instruction->decoded.unit == RISCV_UNIT_ALU;
}

static bool reports_smashed_stack(const struct statement *instruction)
{
    return instruction->flow == FLOW_CALL && instruction->symbol &&
           span_starts_with(instruction->symbol->name, "__stack_chk_fail");
}

static void add_statement(struct builder *builder, struct statement *statement)
{
    struct node *node = builder->open;
    struct function *function = node->function;
    node->end = statement + 1;
    function->is_irregular |= (statement->flags & IS_IRREGULAR) != 0;

    if (statement->kind == STATEMENT_INSTRUCTION) {
        function->written |= instruction_writes(statement);
        function->has_stack_protector |= reports_smashed_stack(statement);
        function->results |= may_aim_return(builder->listing, statement) ? EVERY_REGISTER : 0;
        builder->section->runs_on = statement->flow == FLOW_NEXT || statement->flow == FLOW_BRANCH;
        builder->section->has_way_in = statement->flow < FLOW_JUMP;
        node->transfer = ends_node(statement) ? statement : NULL;
    } else if (statement->kind == STATEMENT_UNWIND && statement->unwind == UNWIND_FRAME) {
        function->cfa_registers |= register_bit(statement->decoded.source1);
    } else if (statement->kind == STATEMENT_SECTION) {
        builder->section = statement->next_section;
    }
    builder->open = ends_node(statement) ? NULL : node;
}

static void link_target(struct node *node)
{
    const struct symbol *symbol = node->transfer ? node->transfer->symbol : NULL;
    if (!symbol || !symbol->node || symbol->flags & SYMBOL_AMBIGUOUS) {
        return;
    }
    if (symbol->node->function == node->function) {
        node->target = symbol->node;
    } else if (!symbol->node->is_entry) {
        symbol->node->has_unknown_predecessor = true;
        symbol->node->function->results = EVERY_REGISTER;
    }
}

/* What was promised of a symbol need not hold of code that may belong to another. */
static void distrust(struct function *function, const struct promises *promises)
{
    function->facts = promises->for_all & CAIF_FACT_NO_VOLATILE;
    function->results = EVERY_REGISTER;
    function->written = 0;
}

void build_flow(struct listing *listing, const struct promises *promises)
{
    size_t most_nodes = 1;
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        most_nodes += at->kind == STATEMENT_LABEL || ends_node(at);
    }
    listing->nodes = ARENA_NEW(&listing->arena, struct node, most_nodes);
    if (!listing->nodes) {
        return;
    }

    struct builder builder = {listing, promises, listing->first_section, NULL};
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if ((!builder.open || at->kind == STATEMENT_LABEL) && !open_node(&builder, at)) {
            return;
        }
        add_statement(&builder, at);
    }

    FOR_EACH_NODE (node, listing) {
        link_target(node);
        if (node->function->is_irregular) {
            distrust(node->function, promises);
        }
    }
}

/* Under -fno-plt and in the large code model, such a call goes through a register. */
bool may_return_twice(const struct listing *listing, const struct statement *call)
{
    static const char *const names[] = {"setjmp", "_setjmp",    "sigsetjmp",   "__sigsetjmp",
                                        "vfork",  "getcontext", "swapcontext", "savectx"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const struct symbol *known =
            call->symbol ? NULL : names_find(&listing->symbols, span_of(names[index]));
        if (call->symbol ? span_ends_with(call->symbol->name, names[index])
                         : known && known->flags & SYMBOL_ADDRESS_TAKEN) {
            return true;
        }
    }
    return false;
}
