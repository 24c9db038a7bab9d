/*
 * What the files that turn IR into constraints share. When memory runs out they carry on, and
 * constraints_extract reports the failure once.
 */
#ifndef ALIAS_POINTS_EXTRACT_H
#define ALIAS_POINTS_EXTRACT_H

#include "alias/points/constraints.h"

struct extractor {
    struct constraints *constraints;
    const struct ir_module *ir;
    struct arena *arena;
    struct arena *lasting;
    bool is_null_valid;             /* Some function may use the memory at address zero. */
    VECTOR(LLVMValueRef) constants; /* Those that have a node, but no constraints yet. */
    struct map assembly;            /* The pieces of inline assembly that have been read. */
};

/* In extract.c: nodes, objects and constraints. */

node_id extract_new_node(struct extractor *extractor);

/* Made on first use. */
node_id extract_node(struct extractor *extractor, LLVMValueRef value);

void extract_bind(struct extractor *extractor, LLVMValueRef value, node_id node);

/* Makes an object that `pointer` leads to, and gives its number. */
uint32_t extract_object(struct extractor *extractor, node_id pointer, struct object object);

void extract_add(struct extractor *extractor, struct constraint constraint);

void extract_copy(struct extractor *extractor, node_id from, node_id to);

void extract_load(struct extractor *extractor, node_id pointer, struct extent where, node_id value);

void extract_store(struct extractor *extractor, node_id pointer, struct extent where,
                   node_id value);

/* Lets whatever a value leads to escape. */
void extract_escape(struct extractor *extractor, LLVMValueRef value);

/* A write of bytes that are no pointer. Zeros that are wide enough make a null pointer. */
void extract_data_store(struct extractor *extractor, node_id pointer, uint64_t size_bytes,
                        bool is_zero);

/* In extract_globals.c. */

/* Gives every variable and function its node. This comes before all else. */
void extract_declare_globals(struct extractor *extractor);

/* Initializers, aliases, and all that the outside can name. */
void extract_define_globals(struct extractor *extractor);

/* Lets every global escape whose name occurs in assembly text. */
void extract_assembly(struct extractor *extractor, const char *text, size_t length);

/* In extract_calls.c. */

void extract_call(struct extractor *extractor, LLVMValueRef call);

#endif
