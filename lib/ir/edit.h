/* Small changes to the IR for which LLVM's C API has no single call. None of them can fail. */
#ifndef IR_EDIT_H
#define IR_EDIT_H

#include <llvm-c/Core.h>

/* Gives what the builder makes next the source location of `instruction`, or its lack of one. */
void edit_locate_at(LLVMBuilderRef builder, LLVMValueRef instruction);

/* Builds an empty phi at the top of a block. It goes before the debug records, as a phi must. */
LLVMValueRef edit_build_phi(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMTypeRef type,
                            const char *name);

/* Builds a nameless copy of an instruction. The copy of a phi has no incoming values. */
LLVMValueRef edit_build_copy(LLVMBuilderRef builder, LLVMValueRef instruction);

/* Builds `pointer` plus a number of bytes, which may lie outside its object. */
LLVMValueRef edit_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t offset_bytes);

/* The same for an i64 that need not be constant. */
LLVMValueRef edit_build_advance(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes);

/* Moves an instruction, with its name and its source location. */
void edit_move_before(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef successor);

/* Hands the uses and the name of an instruction to another, and deletes it. */
void edit_replace(LLVMValueRef instruction, LLVMValueRef replacement);

void edit_set_use(LLVMUseRef use, LLVMValueRef value);

void edit_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef source);

/* What a phi takes from `source`, which must be one of its predecessors. */
LLVMValueRef edit_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef source);

/* Puts a new block, placed after `from`, on its only edge to another block. Phis are kept. */
LLVMBasicBlockRef edit_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                  LLVMBasicBlockRef to, const char *name);

/* Makes the edges from `source` to `from` lead to `to`. Phis are left to the caller. */
void edit_redirect(LLVMBasicBlockRef source, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Replaces the phis of `block` by ones that name `to` for `from`, or drop it if `to` is NULL. */
void edit_rename_predecessor(LLVMBuilderRef builder, LLVMBasicBlockRef block,
                             LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Builds a pointer plus so many bytes, or an integer plus an offset that is at least as wide. */
LLVMValueRef edit_build_sum(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef offset);

#endif
