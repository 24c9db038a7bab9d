/* Shows what one custom instruction computes, as lines and as a picture. All of it is ASCII. */
#ifndef ISE_REPORT_DATAPATH_H
#define ISE_REPORT_DATAPATH_H

#include "ise/scalar.h"
#include "support/writer.h"

/* Text from the IR. As in LLVM, an odd byte is a backslash and two hexadecimal digits. */
void put_ir_text(struct writer *writer, const char *text);

void put_instruction_name(struct writer *writer, const struct custom_instruction *instruction);

/* Each line ends in a newline. */
void put_definition(struct writer *writer, const struct custom_instruction *instruction);

/* In Graphviz's DOT language. */
void put_picture(struct writer *writer, const struct custom_instruction *instruction);

#endif
