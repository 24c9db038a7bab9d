/* Turns a module into the data flow of its blocks, after unrolling its hot loops. */
#ifndef ISE_LIFT_H
#define ISE_LIFT_H

#include "ise/graph.h"
#include "options/settings.h"

#include <llvm-c/Types.h>

/*
 * Describes every block that runs, in `arena`. It changes the module, so give it a copy: nests
 * are jammed and innermost loops unrolled up to `unroll_factor` times, unless that is one. The
 * weights of a loop's copies add up to its own. False when memory runs out.
 */
bool lift_program(struct flow_program *program, struct arena *arena, LLVMModuleRef module,
                  const struct settings *settings, const struct component_table *components,
                  unsigned unroll_factor);

/*
 * Which operand of an operation's LLVM instruction is the node's operand number `operand`. The rest
 * are constants that its label stands for: flags, fixed indices, and amounts that decide its logic.
 */
unsigned lift_operand_index(const struct flow_node *node, uint32_t operand);

#endif
