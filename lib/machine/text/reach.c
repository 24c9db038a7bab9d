#include "machine/text/reach.h"

#include "machine/text/symbols.h"
#include "riscv/encoding.h"
#include "riscv/opcodes.h"

/* One assembler takes the number for an offset, and the other for an address. */
static bool has_numeric_target(const struct listing *listing, struct span name,
                               struct span operands)
{
    name.begin += span_starts_with(name, "c.") ? 2 : 0;
    if (span_is(name, ".insn")) {
        name = take_word(&operands);
        name.begin += span_length(name) == 2; /* sb, uj, cb and cj */
    }
    bool has_bit_number = span_starts_with(name, "bset") || span_starts_with(name, "bclr") ||
                          span_starts_with(name, "binv") || span_starts_with(name, "bext");
    bool transfers = (span_starts_with(name, "b") && !has_bit_number) || span_is(name, "j") ||
                     span_is(name, "jal");

    struct span last = {operands.end, operands.end};
    while (transfers && last.begin > operands.begin && last.begin[-1] != ',') {
        last.begin--;
    }
    int64_t value;
    bool is_named = false;
    return transfers && take_constant(listing, &last, &value, &is_named);
}

static uint64_t encoded_reach_bytes(uint32_t encoding)
{
    struct riscv_instruction decoded;
    if (!riscv_decode(encoding, &decoded)) {
        return 0;
    }
    if (decoded.unit == RISCV_UNIT_BRANCH || decoded.unit == RISCV_UNIT_JUMP) {
        return magnitude(decoded.immediate);
    }
    bool reads_pc = decoded.opcode == RISCV_OP_AUIPC && decoded.destination != RISCV_DISCARD;
    return reads_pc ? UNBOUNDED_REACH : 0;
}

/* The size of each of a directive's values, or 0 if they are not integers. */
static unsigned value_bytes(struct span name)
{
    static const struct {
        const char *name;
        unsigned bytes;
    } sizes[] = {{".byte", 1},  {".2byte", 2}, {".half", 2}, {".short", 2}, {".hword", 2},
                 {".4byte", 4}, {".word", 4},  {".long", 4}, {".int", 4},   {".insn", 4},
                 {".8byte", 8}, {".dword", 8}, {".quad", 8}};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        if (span_is(name, sizes[index].name)) {
            return sizes[index].bytes;
        }
    }
    return 0;
}

/* Reads the values as instructions. `.insn` gives each whole, perhaps after its size. */
static uint32_t data_reach_bytes(const struct listing *listing, struct span name,
                                 struct span operands)
{
    unsigned size_bytes = value_bytes(name);
    uint32_t reach_bytes = 0;
    uint32_t encoding = 0;
    unsigned length_bytes = 0;

    int64_t value;
    bool is_named = false;
    while (size_bytes > 0 && take_constant(listing, &operands, &value, &is_named)) {
        for (unsigned byte = 0; byte < size_bytes; byte++) {
            encoding |= (uint32_t)((uint64_t)value >> 8 * byte & 0xff) << 8 * length_bytes++;
            if (length_bytes == (riscv_is_compressed(encoding) ? 2 : 4)) {
                extend_reach(&reach_bytes, encoded_reach_bytes(encoding));
                encoding = length_bytes = 0;
            }
        }
        take(&operands, ',');
    }
    return reach_bytes;
}

uint32_t hidden_reach_bytes(const struct listing *listing, struct span operation)
{
    char buffer[sizeof "c.ntl.pall"];
    struct span name = lower_case(take_word(&operation), buffer, sizeof buffer);
    if (span_starts_with(name, "ntl.") || span_starts_with(name, "c.ntl.")) {
        return SHORTEST_INSTRUCTION_BYTES;
    }
    return has_numeric_target(listing, name, operation)
               ? UNBOUNDED_REACH
               : data_reach_bytes(listing, name, operation);
}
