/*
 * V2, ins: compressed forms. The assembler takes one whenever the registers allow, so what is to be
 * stated is when they do. That is found by asking the encoder, with registers that stand for all of
 * their kind.
 */
#include "exact/model/formulation.h"
#include "rules/opcode_set.h"

/* What a compressed form may ask. To grant more never makes an instruction longer. */
enum demand {
    POPULAR_RESULT = 1 << FIELD_RESULT, /* It is one of the eight registers that three bits name. */
    POPULAR_SOURCE1 = 1 << FIELD_SOURCE1,
    POPULAR_SOURCE2 = 1 << FIELD_SOURCE2,
    TIED_SOURCE1 = 1 << 3, /* The result overwrites it. */
    TIED_SOURCE2 = 1 << 4,
    DEMAND_SETS = TIED_SOURCE1 | TIED_SOURCE2, /* No form asks for both ties. */
};

#define UNPOPULAR_REGISTERS UINT64_C(0xffff0000ffff0000)

unsigned bytes_as_written(const struct formulation *model, const struct operation *operation,
                          const struct machine_instruction *instruction)
{
    return operation->is_verbatim ? instruction->decoded.length_bytes
                                  : assembled_length(model->problem->routine, instruction);
}

static enum field tied_field(unsigned demands)
{
    if (demands & TIED_SOURCE1) {
        return FIELD_SOURCE1;
    }
    return demands & TIED_SOURCE2 ? FIELD_SOURCE2 : FIELD_RESULT;
}

/* The form with registers that meet the demands and, as far as they are free, no others. */
static struct machine_instruction make_probe(const struct form *form, const struct place *places,
                                             unsigned demands)
{
    struct machine_instruction probe = form->instruction;
    unsigned numbers[FIELD_COUNT];
    register_mask taken = 0;
    for (enum field field = FIELD_RESULT; field < FIELD_COUNT; field++) {
        numbers[field] = locations_next(&places[field].domain, 0);
        taken |= places[field].literals ? 0 : register_bit(numbers[field]);
    }

    for (enum field field = FIELD_RESULT; field < FIELD_COUNT; field++) {
        if (places[field].literals) {
            bool is_float = opcode_field_type(probe.decoded.opcode, (enum term_kind)field) ==
                            FIELD_FLOAT_REGISTER;
            bool is_popular = field != FIELD_SOURCE3 && demands >> field & 1;
            register_mask kind = is_popular ? POPULAR_REGISTERS : UNPOPULAR_REGISTERS;
            numbers[field] =
                (unsigned)__builtin_ctzll(kind & (is_float ? FLOAT_FILE : INTEGER_FILE) & ~taken);
            taken |= register_bit(numbers[field]);
        }
    }

    enum field tied = tied_field(demands);
    if (places[tied].literals) {
        numbers[tied] = numbers[FIELD_RESULT];
    } else if (places[FIELD_RESULT].literals) {
        numbers[FIELD_RESULT] = numbers[tied];
    }
    for (enum field field = FIELD_RESULT; field < FIELD_COUNT; field++) {
        set_register_in_field(&probe.decoded, field, numbers[field]);
    }
    return probe;
}

static sat_literal are_met(struct sat *sat, const struct place *places, unsigned demands)
{
    sat_literal met = SAT_TRUE;
    if (tied_field(demands) != FIELD_RESULT) {
        met = place_equals(sat, &places[FIELD_RESULT], &places[tied_field(demands)]);
    }
    for (enum field field = FIELD_RESULT; field <= FIELD_SOURCE2; field++) {
        if (demands >> field & 1) {
            met = sat_and(sat, met, place_within(sat, &places[field], POPULAR_REGISTERS));
        }
    }
    return met;
}

static bool includes_any(unsigned demands, uint32_t sets)
{
    for (unsigned set = 0; set < demands; set++) {
        if (sets >> set & 1 && (demands & set) == set) {
            return true;
        }
    }
    return false;
}

static sat_literal compresses(const struct formulation *model, const struct operation *operation,
                              const struct form *form)
{
    struct place places[FIELD_COUNT];
    for (enum field field = FIELD_RESULT; field < FIELD_COUNT; field++) {
        places[field] = place_of_field(form, field);
    }

    sat_literal is_short = SAT_FALSE;
    uint32_t sufficient = 0;
    for (unsigned demands = 0; demands < DEMAND_SETS; demands++) {
        if (includes_any(demands, sufficient)) {
            continue;
        }
        struct machine_instruction probe = make_probe(form, places, demands);
        if (bytes_as_written(model, operation, &probe) == HALFWORD_BYTES) {
            sufficient |= UINT32_C(1) << demands;
            is_short = sat_or(model->sat, is_short, are_met(model->sat, places, demands));
        }
    }
    return is_short;
}

static sat_literal is_long(const struct formulation *model, const struct operation *operation)
{
    VECTOR(sat_literal) ways = {0};
    for (size_t index = 0; index < operation->forms.count; index++) {
        const struct form *form = &operation->forms.items[index];
        (void)VECTOR_PUSH(
            model->arena, &ways,
            sat_and(model->sat, form->is_chosen, -compresses(model, operation, form)));
    }
    return sat_any(model->sat, ways.items, ways.count);
}

struct sat_integer count_halfwords(const struct formulation *model)
{
    VECTOR(sat_literal) halfwords = {0};
    int32_t certain = 0;
    for (uint32_t index = 0; index < model->operation_count; index++) {
        const struct operation *operation = &model->operations[index];
        if (operation->is_verbatim) {
            certain += operation->input->decoded.length_bytes / HALFWORD_BYTES;
        } else {
            (void)VECTOR_PUSH(model->arena, &halfwords, operation->active);
            (void)VECTOR_PUSH(model->arena, &halfwords, is_long(model, operation));
        }
    }
    return sat_shifted(sat_count(model->sat, halfwords.items, halfwords.count, INT32_MAX), certain);
}
