/* Each function that reads returns false once it has set the message, or memory has run out. */
#include "profile/reader.h"

#include <inttypes.h>

#include "support/scanner.h"

struct reader {
    struct scanner scanner;
    struct records *records; /* NULL while the text is only checked. */
    struct arena arena;      /* For one function at a time. */
    bool is_out_of_memory;
};

static bool read_counts(struct reader *reader, struct record_block *block)
{
    VECTOR(uint64_t) counts = {0};
    bool has_edges = false;
    do {
        uint64_t count;
        bool is_read = scanner_number(&reader->scanner, 10, "a count", &count) &&
                       VECTOR_PUSH(&reader->arena, &counts, count);
        if (!is_read) {
            return false;
        }
        has_edges = has_edges || scanner_accept(&reader->scanner, "edges");
    } while (has_edges &&
             (counts.count < format_block_width(2) || !scanner_at_line_end(&reader->scanner)));

    *block = (struct record_block){counts.items, counts.count};
    return true;
}

static bool read_block(struct reader *reader, size_t index, struct record_block *block)
{
    uint64_t number;
    if (!SCANNER_KEYWORD(&reader->scanner, "block") ||
        !scanner_number(&reader->scanner, 10, "a block's number", &number)) {
        return false;
    }
    if (number != index) {
        return SCANNER_FAIL(&reader->scanner, "expected block %zu, not block %" PRIu64, index,
                            number);
    }
    return SCANNER_KEYWORD(&reader->scanner, "runs") && read_counts(reader, block) &&
           scanner_line_end(&reader->scanner);
}

static bool read_heading(struct reader *reader, struct identity *identity, uint64_t *block_count)
{
    identity->file = "";
    if (!scanner_quoted(&reader->scanner, &reader->arena, &identity->name) ||
        !SCANNER_KEYWORD(&reader->scanner, "checksum") ||
        !scanner_number(&reader->scanner, 16, "a checksum", &identity->checksum) ||
        !SCANNER_KEYWORD(&reader->scanner, "blocks") ||
        !scanner_number(&reader->scanner, 10, "a number of blocks", block_count)) {
        return false;
    }
    if (*block_count == 0) {
        return SCANNER_FAIL(&reader->scanner, "a function has at least one block");
    }
    return (!scanner_accept(&reader->scanner, "file") ||
            scanner_quoted(&reader->scanner, &reader->arena, &identity->file)) &&
           scanner_line_end(&reader->scanner);
}

static bool read_function(struct reader *reader)
{
    struct record record = {0};
    uint64_t block_count = 0;
    bool is_read = read_heading(reader, &record.identity, &block_count);

    VECTOR(struct record_block) blocks = {0};
    for (struct record_block block; is_read && blocks.count < block_count;) {
        is_read =
            read_block(reader, blocks.count, &block) && VECTOR_PUSH(&reader->arena, &blocks, block);
    }
    record.blocks = blocks.items;
    record.block_count = blocks.count;

    reader->is_out_of_memory = reader->arena.exhausted || (is_read && reader->records &&
                                                           !records_add(reader->records, &record));
    arena_release(&reader->arena);
    return is_read && !reader->is_out_of_memory;
}

/* What one module wrote in one run. */
static bool read_section(struct reader *reader)
{
    bool is_read = SCANNER_KEYWORD(&reader->scanner, "caif-profile") &&
                   scanner_version(&reader->scanner, "profile", FORMAT_VERSION);
    while (is_read && scanner_accept(&reader->scanner, "function")) {
        is_read = read_function(reader);
    }
    return is_read &&
           (scanner_accept(&reader->scanner, "end") ||
            scanner_expected(&reader->scanner, "'function' or 'end'")) &&
           scanner_line_end(&reader->scanner);
}

static caif_status read_text(struct reader reader)
{
    bool is_read;
    do {
        is_read = read_section(&reader);
    } while (is_read && !scanner_at_end(&reader.scanner));

    if (reader.is_out_of_memory) {
        return FAIL(reader.scanner.error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return is_read ? CAIF_OK : CAIF_ERROR_INVALID_PROFILE;
}

caif_status profile_read(struct records *records, const char *name, const char *text, size_t size,
                         struct diagnostic *error)
{
    struct reader reader = {0};
    if (!scanner_start(&reader.scanner, name, text, size, error)) {
        return CAIF_ERROR_INVALID_PROFILE;
    }
    caif_status status = read_text(reader);
    reader.records = records;
    return status == CAIF_OK ? read_text(reader) : status;
}
