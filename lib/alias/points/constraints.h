/*
 * A module as inclusion constraints, as in Andersen's "Program Analysis and Specialization for the
 * C Programming Language". A node holds the targets of a value; an object is a variable, a function
 * or everything that one instruction allocates.
 *
 * Only plain pointers have nodes of their own. Any other value, and all code outside the module, is
 * NODE_WORLD: what flows into it escapes, and what flows out of it may be anything that has
 * escaped. So a pointer that is read as bytes or put in a vector needs no rule.
 */
#ifndef ALIAS_POINTS_CONSTRAINTS_H
#define ALIAS_POINTS_CONSTRAINTS_H

#include "alias/points/sets.h"
#include "ir/effects.h"

typedef uint32_t node_id;

enum {
    NODE_WORLD,
    NODE_NOTHING, /* A null or undefined pointer. Nothing flows into it. */
    NODE_FIRST,
};

enum {
    SUMMARIZED_PARAMETERS = 8
};

enum {
    OBJECT_CONSTANTS = OBJECT_WORLD + 1, /* All constant data. The linker may overlay it. */
    OBJECT_PARAMETER,                    /* In a summary, whatever the first argument leads to. */
    OBJECT_FIRST = OBJECT_PARAMETER + SUMMARIZED_PARAMETERS,
};

enum constraint_kind {
    CONSTRAINT_ADDRESS,    /* `value` leads to the start of object `subject`. */
    CONSTRAINT_COPY,       /* `value` includes `subject`, moved by `where.starts`. */
    CONSTRAINT_LOAD,       /* `value` includes what lies at `where` from `subject`. */
    CONSTRAINT_STORE,      /* The converse. */
    CONSTRAINT_INITIALIZE, /* A store that even a constant takes. */
    CONSTRAINT_CALL,       /* Call site number `value` calls `subject`. */
    CONSTRAINT_EXPOSE,     /* `subject` is cast to an integer. */
    CONSTRAINT_WITHDRAWN,
};

struct constraint {
    enum constraint_kind kind;
    uint32_t subject;
    uint32_t value;
    struct extent where;
};

/* The nodes of a function, or those of a call site. */
struct signature {
    LLVMTypeRef type;
    node_id result;
    uint32_t argument_count;
    node_id *arguments;
    uint32_t caller; /* The object of the function that holds a call site. */
};

struct object {
    LLVMValueRef function; /* Or NULL. Only functions whose bodies are final are objects. */
    struct signature signature;
    bool is_constant;
    node_id origin; /* The node from which every pointer to it comes. */
};

struct constraints {
    struct arena arena;
    const struct ir_module *ir;
    uint64_t pointer_bytes;
    uint64_t instruction_count;
    bool lacks_bodies;     /* It was read lazily, and some are still on file. */
    bool trusts_allocator; /* The module has no part of the allocator in it. */

    uint32_t node_count;
    struct map nodes;     /* Value -> its node, plus one. */
    struct map functions; /* Function -> its object. */
    VECTOR(struct object) objects;
    VECTOR(struct signature) call_sites;
    VECTOR(struct constraint) all;
};

/* `nodes` goes in the lasting arena. False when memory runs out; release the other either way. */
bool constraints_extract(struct constraints *constraints, const struct ir_module *ir,
                         struct arena *lasting);

/* The node of a value that the module's instructions use or define. */
static inline node_id constraints_node(const struct constraints *constraints, LLVMValueRef value)
{
    uintptr_t entry = (uintptr_t)map_find(&constraints->nodes, pointer_key(value));
    return entry ? entry - 1 : NODE_WORLD;
}

/* The object of a function whose body is final; OBJECT_WORLD for any other value. */
static inline uint32_t constraints_function(const struct constraints *constraints,
                                            LLVMValueRef value)
{
    return (uintptr_t)map_find(&constraints->functions, pointer_key(value));
}

/* Whether a value is a pointer of the kind that has a node. */
static inline bool is_plain_pointer(LLVMValueRef value)
{
    return ir_is_pointer(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == 0;
}

/* Whether a call goes to another module, which promises not to call back into this one. */
static inline bool call_stays_outside(const struct ir_module *ir, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee && LLVMIsDeclaration(callee) && call_has(ir, call, ATTRIBUTE_NOCALLBACK);
}

#endif
