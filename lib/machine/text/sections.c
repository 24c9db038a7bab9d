/* Follows the directives that change the section, and knows what each section may refer to. */
#include "machine/text/directives.h"

static uint32_t reference_from(struct span section_name)
{
    static const char *const ordinary[] = {".text",        ".rodata",  ".srodata",    ".data",
                                           ".sdata",       ".tdata",   ".init_array", ".fini_array",
                                           ".debug_frame", ".eh_frame"};
    for (size_t index = 0; index < COUNT_OF(ordinary); index++) {
        if (span_starts_with(section_name, ordinary[index])) {
            return SYMBOL_IN_TABLE;
        }
    }
    if (span_starts_with(section_name, ".gcc_except_table")) {
        return SYMBOL_IN_EXCEPTION_TABLE;
    }
    bool is_debugging = span_starts_with(section_name, ".debug_") ||
                        span_starts_with(section_name, ".gnu.debuglto_");
    return is_debugging ? 0 : SYMBOL_IN_OTHER_SECTION;
}

static struct section *section_named(struct reader *reader, struct span name)
{
    struct section *section =
        names_intern(&reader->listing->arena, &reader->section_names, name, sizeof *section);
    if (section) {
        section->reference = reference_from(name);
    }
    return section;
}

void sections_start(struct reader *reader)
{
    struct section *text = section_named(reader, span_of(".text"));
    reader->sections = (struct section_pair){text, text};
    reader->listing->first_section = text;
}

static void change_sections(struct reader *reader, struct section_pair sections)
{
    if (sections.current) {
        struct statement *statement = reader_add(reader, STATEMENT_SECTION);
        statement->section = reader->sections.current;
        statement->next_section = sections.current;
        reader->sections = sections;
    }
}

/* Subsections are laid out in an order that is not followed here. */
void read_subsection(struct reader *reader)
{
    reader_add_unknown(reader, span_of(""))->flags |= IS_IRREGULAR;
}

void enter_section(struct reader *reader, struct span operands)
{
    bool is_quoted = peek(&operands) == '"';
    struct span name = take_name(&operands);
    while (!is_quoted && name.end < operands.end && *name.end != ',' && !is_blank(*name.end)) {
        operands.begin = ++name.end;
    }
    change_sections(reader,
                    (struct section_pair){section_named(reader, name), reader->sections.current});

    take(&operands, ',');
    if (is_digit(peek(&operands))) {
        read_subsection(reader);
    }
}

void read_section(struct reader *reader, enum directive directive, struct span operands)
{
    struct section_pair sections = reader->sections;
    if (directive == DIRECTIVE_PUSH_SECTION) {
        (void)VECTOR_PUSH(&reader->listing->arena, &reader->pushed_sections, sections);
    }

    if (directive == DIRECTIVE_PREVIOUS) {
        change_sections(reader, (struct section_pair){sections.previous, sections.current});
    } else if (directive == DIRECTIVE_POP_SECTION) {
        size_t *count = &reader->pushed_sections.count;
        change_sections(reader, *count > 0 ? reader->pushed_sections.items[--*count] : sections);
    } else {
        enter_section(reader, directive == DIRECTIVE_NAMED_SECTION ? reader->piece.body : operands);
    }
}
