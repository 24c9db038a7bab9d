/*
 * Splits the log into lines, and holds each commit against its own encoding: a line that lacks an
 * effect of its instruction has been cut short, however tidy it looks.
 */
#include "trace/spike_log.h"

#include <inttypes.h>
#include <string.h>

#include "riscv/opcodes.h"
#include "trace/spike_line.h"

#define FORMAT_ADVICE "this needs the plain text that 'spike --log-commits' writes to stderr"

static fusesim_status refuse(const struct spike_log *log, struct spike_piece *piece,
                             fusesim_status status, const char *reason)
{
    return FAIL(piece->error, status, "line %" PRIu64 ": %s", log->lines + 1, reason);
}

static fusesim_status refuse_as_damaged(const struct spike_log *log, struct spike_piece *piece)
{
    return refuse(log, piece, FUSESIM_ERROR_FORMAT, "the commit is damaged or cut short");
}

static bool shows_access(const struct spike_commit *commit,
                         const struct riscv_instruction *instruction)
{
    bool stores = commit->stored_bytes == instruction->access_bytes;
    switch (instruction->opcode) {
    case RISCV_OP_LR_W:
    case RISCV_OP_LR_D:
        return commit->reads_memory && commit->stored_bytes == 0;
    case RISCV_OP_SC_W:
    case RISCV_OP_SC_D:
        return stores || (!commit->reads_memory && commit->stored_bytes == 0);
    default:
        break;
    }

    bool should_read =
        instruction->unit == RISCV_UNIT_LOAD || instruction->unit == RISCV_UNIT_ATOMIC;
    return commit->reads_memory == should_read &&
           (instruction->unit == RISCV_UNIT_LOAD ? commit->stored_bytes == 0 : stores);
}

static bool shows_result(const struct spike_commit *commit,
                         const struct riscv_instruction *instruction)
{
    return instruction->destination == RISCV_DISCARD ||
           (commit->written_registers >> instruction->destination & 1);
}

/* Spike runs a prefetch as the ori that it is, and logs no address. But it has logged the base. */
static uint64_t prefetch_address(const struct spike_log *log,
                                 const struct riscv_instruction *instruction)
{
    bool is_known = log->known_registers >> instruction->source1 & 1;
    return is_known ? log->registers[instruction->source1] + (uint64_t)instruction->immediate
                    : NO_ADDRESS;
}

/* A store-conditional that fails logs no address. It is nearly always its reservation's. */
static uint64_t data_address(struct spike_log *log, const struct spike_commit *commit,
                             const struct riscv_instruction *instruction)
{
    if (instruction->unit == RISCV_UNIT_PREFETCH) {
        return prefetch_address(log, instruction);
    }
    if (instruction->unit != RISCV_UNIT_ATOMIC) {
        return commit->address;
    }
    if (commit->reads_memory || commit->stored_bytes > 0) {
        log->atomic_address = commit->address;
    }
    return log->atomic_address;
}

static fusesim_status add_commit(struct spike_log *log, struct spike_piece *piece,
                                 const struct spike_commit *commit, bool has_sound_effects)
{
    if (log->commits > 0 && commit->hart != log->hart) {
        return refuse(log, piece, FUSESIM_ERROR_UNSUPPORTED,
                      "a second hart commits here; a core times one, so filter the log first");
    }

    /* This comes before the effects, which an unknown extension may write in its own way. */
    struct diagnostic reason;
    const struct riscv_instruction *instruction =
        decode_cache_find(piece->decodes, commit->encoding, &reason);
    if (!instruction) {
        return refuse(log, piece, FUSESIM_ERROR_UNSUPPORTED, reason.message);
    }
    if (!has_sound_effects || commit->pc % 2 != 0 || !shows_result(commit, instruction) ||
        !shows_access(commit, instruction)) {
        return refuse_as_damaged(log, piece);
    }

    log->hart = commit->hart;
    log->commits++;
    piece->records[piece->record_count++] = (struct record){
        .pc = commit->pc,
        .address = data_address(log, commit, instruction),
        .instruction = *instruction,
    };
    log->known_registers |= commit->written_registers;
    log->registers[instruction->destination] = commit->result;
    return FUSESIM_OK;
}

static fusesim_status read_line(struct spike_log *log, struct spike_piece *piece, const char *line,
                                const char *end)
{
    struct spike_commit commit;
    enum spike_line kind = spike_line_parse(line, end, &commit);
    switch (kind) {
    case SPIKE_COMMIT:
    case SPIKE_BAD_EFFECTS:
        return add_commit(log, piece, &commit, kind == SPIKE_COMMIT);
    case SPIKE_DAMAGED:
        return refuse_as_damaged(log, piece);
    case SPIKE_RV32:
        return refuse(log, piece, FUSESIM_ERROR_UNSUPPORTED,
                      "this is an RV32 log, and only RV64 is simulated");
    default:
        return FUSESIM_OK;
    }
}

static fusesim_status read_carried_line(struct spike_log *log, struct spike_piece *piece)
{
    char *end = log->carried + log->carried_bytes;
    *end = '\n';
    log->carried_bytes = 0;
    return read_line(log, piece, log->carried, end);
}

/* Only other text is this long, but a commit may yet end the line. So the second half stays. */
static fusesim_status shorten_carried_line(struct spike_log *log, struct spike_piece *piece)
{
    const size_t half = SPIKE_LINE_BYTES / 2;
    char *middle = log->carried + half;
    char displaced = *middle;

    struct spike_commit commit;
    *middle = '\n';
    bool holds_commit = spike_line_parse(log->carried, middle, &commit) != SPIKE_OTHER_TEXT;
    *middle = displaced;

    /* A heading that straddles the middle must survive too. */
    const size_t dropped = half - half / 8;
    log->carried_bytes -= dropped;
    memmove(log->carried, log->carried + dropped, log->carried_bytes);
    return holds_commit ? refuse_as_damaged(log, piece) : FUSESIM_OK;
}

static fusesim_status carry(struct spike_log *log, struct spike_piece *piece, const char *end)
{
    fusesim_status status = FUSESIM_OK;
    while (status == FUSESIM_OK && piece->text < end) {
        size_t bytes = min_u64(end - piece->text, SPIKE_LINE_BYTES - log->carried_bytes);
        memcpy(log->carried + log->carried_bytes, piece->text, bytes);
        log->carried_bytes += bytes;
        piece->text += bytes;
        if (log->carried_bytes == SPIKE_LINE_BYTES) {
            status = shorten_carried_line(log, piece);
        }
    }
    return status;
}

/* A line that lies whole within the piece, as nearly all do, is read in place. */
static fusesim_status finish_line(struct spike_log *log, struct spike_piece *piece, const char *end)
{
    if (LIKELY(log->carried_bytes == 0)) {
        return read_line(log, piece, piece->text, end);
    }
    fusesim_status status = carry(log, piece, end);
    return status == FUSESIM_OK ? read_carried_line(log, piece) : status;
}

static fusesim_status read_lines(struct spike_log *log, struct spike_piece *piece)
{
    while (piece->text < piece->end && piece->record_count < piece->record_capacity) {
        const char *end = memchr(piece->text, '\n', piece->end - piece->text);
        if (!end) {
            return carry(log, piece, piece->end);
        }

        fusesim_status status = finish_line(log, piece, end);
        if (status != FUSESIM_OK) {
            return status;
        }
        piece->text = end + 1;
        log->lines++;
    }
    return FUSESIM_OK;
}

/* A log may be of any length, so only this stops an endless stream of something else. */
fusesim_status spike_log_parse(struct spike_log *log, struct spike_piece *piece)
{
    const char *start = piece->text;
    uint64_t commits = log->commits;
    fusesim_status status = read_lines(log, piece);

    log->barren_bytes = log->commits == commits ? log->barren_bytes + (piece->text - start) : 0;
    if (status == FUSESIM_OK && log->barren_bytes > (uint64_t)SPIKE_BARREN_LIMIT_MIB << 20) {
        return FAIL(piece->error, FUSESIM_ERROR_FORMAT,
                    "no commit within the limit of %d MiB; " FORMAT_ADVICE, SPIKE_BARREN_LIMIT_MIB);
    }
    return status;
}

fusesim_status spike_log_end(struct spike_log *log, struct spike_piece *piece)
{
    char *end = log->carried + log->carried_bytes;
    *end = '\n';
    if (spike_line_is_stub(log->carried, end)) {
        return refuse_as_damaged(log, piece);
    }

    uint64_t lines = log->lines + (log->carried_bytes > 0);
    fusesim_status status = read_carried_line(log, piece);
    if (status == FUSESIM_OK && log->commits == 0) {
        return FAIL(piece->error, FUSESIM_ERROR_FORMAT,
                    "no commit in %" PRIu64 " lines; " FORMAT_ADVICE, lines);
    }
    return status;
}
