/* The kinds of directive, and the readers that directives.c hands some of them to. */
#ifndef MACHINE_TEXT_DIRECTIVES_H
#define MACHINE_TEXT_DIRECTIVES_H

#include "machine/text/reader.h"

enum directive {
    DIRECTIVE_NONE,
    DIRECTIVE_HARMLESS,
    DIRECTIVE_STRING,
    DIRECTIVE_FOREIGN,
    DIRECTIVE_ATTRIBUTE,
    DIRECTIVE_OPTION,
    DIRECTIVE_IDENT,
    DIRECTIVE_GLOBAL,
    DIRECTIVE_TYPE,
    DIRECTIVE_VARIANT,
    DIRECTIVE_SET,
    DIRECTIVE_RELOC,
    DIRECTIVE_ORG,
    DIRECTIVE_LOC,
    DIRECTIVE_FILE,
    DIRECTIVE_CFI_OTHER, /* These five are in the order of enum unwind_kind. */
    DIRECTIVE_CFI_SAVE,
    DIRECTIVE_CFI_RESTORE,
    DIRECTIVE_CFI_FRAME,
    DIRECTIVE_CFI_REMEMBER,
    DIRECTIVE_CFI_FRAME_OFFSET,
    DIRECTIVE_NAMED_SECTION,
    DIRECTIVE_SECTION,
    DIRECTIVE_PUSH_SECTION,
    DIRECTIVE_POP_SECTION,
    DIRECTIVE_PREVIOUS,
    DIRECTIVE_SUBSECTION,
    DIRECTIVE_MACRO,
    DIRECTIVE_END_MACRO,
    DIRECTIVE_OPEN,
    DIRECTIVE_CLOSE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ALTMACRO,
    DIRECTIVE_COUNT,
};

/* sections.c */
void sections_start(struct reader *reader);
void enter_section(struct reader *reader, struct span operands);
void read_section(struct reader *reader, enum directive directive, struct span operands);
void read_subsection(struct reader *reader);

/* extensions.c */
void read_attribute(struct reader *reader, struct span operands);
void read_option(struct reader *reader, struct span operands);

#endif
