/*
 * Counts the values that cross between the scalar and the vector registers.
 *
 * An operand is packed, once for each lane that reads it, unless a kept candidate computes it. A
 * result is unpacked, once, if anything but kept candidates needs it.
 */
#include "ise/simd/gains.h"

static int64_t transfer_cycles(const struct simd_machine *machine, uint32_t values, uint32_t ports,
                               uint32_t extra_cycles)
{
    if (machine->has_free_transfers) {
        return 0;
    }
    return (int64_t)((values + ports - 1) / ports) * (1 + (int64_t)extra_cycles);
}

int64_t ledger_packing_cycles(const struct ledger *ledger, uint32_t candidate)
{
    const struct simd_machine *machine = ledger->machine;
    return transfer_cycles(machine, ledger->accounts[candidate].scalar_operands,
                           machine->read_ports, machine->shuffle_cycles);
}

int64_t ledger_unpacking_cycles(const struct ledger *ledger, uint32_t candidate)
{
    const struct simd_machine *machine = ledger->machine;
    return transfer_cycles(machine, ledger->accounts[candidate].scalar_results,
                           machine->write_ports, machine->extract_cycles);
}

int64_t ledger_gain_cycles(const struct ledger *ledger, uint32_t candidate)
{
    struct node_set lanes = ledger->accounts[candidate].lanes;
    const struct instance *first = &ledger->dependences->instances[lanes.items[0]];
    int64_t saved_cycles = (int64_t)(lanes.count - 1) * first->instruction->latency_cycles;
    return saved_cycles - ledger_packing_cycles(ledger, candidate) -
           ledger_unpacking_cycles(ledger, candidate);
}

uint32_t ledger_producer(const struct ledger *ledger, uint32_t node)
{
    uint32_t unit = ledger->dependences->unit_of[node];
    return unit < ledger->dependences->instance_count ? ledger->candidate_of[unit] : NO_VERTEX;
}

static int64_t share_of_total(const struct ledger *ledger, uint32_t candidate)
{
    return ledger->accounts[candidate].is_kept ? ledger_gain_cycles(ledger, candidate) : 0;
}

/* Changes one of a candidate's counts by one, and the total with it. */
static void recount(struct ledger *ledger, uint32_t candidate, uint32_t *count, bool rises)
{
    ledger->total_gain_cycles -= share_of_total(ledger, candidate);
    *count = rises ? *count + 1 : *count - 1;
    ledger->total_gain_cycles += share_of_total(ledger, candidate);
}

/* A lane that reads `node` becomes scalar, or ceases to be. */
static void tell_producer(struct ledger *ledger, uint32_t node, bool is_scalar)
{
    uint32_t producer = ledger_producer(ledger, node);
    if (producer == NO_VERTEX) {
        return;
    }

    uint32_t other_needs = is_scalar ? ledger->scalar_needs[node]++ : --ledger->scalar_needs[node];
    if (other_needs == 0) {
        recount(ledger, producer, &ledger->accounts[producer].scalar_results, is_scalar);
    }
}

/* The lane that computes `node` becomes scalar, or ceases to be. */
static void tell_readers(struct ledger *ledger, uint32_t node, bool is_scalar)
{
    struct node_set readers = ledger->dependences->readers[node];
    for (uint32_t index = 0; index < readers.count; index++) {
        uint32_t reader = ledger->candidate_of[readers.items[index]];
        if (reader != NO_VERTEX) {
            recount(ledger, reader, &ledger->accounts[reader].scalar_operands, is_scalar);
        }
    }
}

void ledger_toggle(struct ledger *ledger, uint32_t candidate)
{
    struct account *account = &ledger->accounts[candidate];
    bool is_scalar = account->is_kept;
    ledger->total_gain_cycles -= share_of_total(ledger, candidate);
    account->is_kept = !is_scalar;
    ledger->total_gain_cycles += share_of_total(ledger, candidate);
    ledger->kept_count = is_scalar ? ledger->kept_count - 1 : ledger->kept_count + 1;

    for (uint32_t lane = 0; lane < account->lanes.count; lane++) {
        const struct instance *instance =
            &ledger->dependences->instances[account->lanes.items[lane]];
        const struct custom_instruction *instruction = instance->instruction;
        for (uint32_t input = 0; input < instruction->input_count; input++) {
            tell_producer(ledger, instance->inputs[input], is_scalar);
        }
        for (uint32_t output = 0; output < instruction->output_count; output++) {
            tell_readers(ledger, instance->nodes[instruction->outputs[output]], is_scalar);
        }
    }
}

static bool is_needed_outside_instances(const struct dependences *dependences, uint32_t position)
{
    const struct flow_node *node = &dependences->block->nodes[position];
    for (uint32_t index = 0; index < node->users.count; index++) {
        if (dependences->unit_of[node->users.items[index]] >= dependences->instance_count) {
            return true;
        }
    }
    return node->is_live_out;
}

/* Counts a lane's transfers as if no candidate were kept. */
static void enter_lane(struct ledger *ledger, uint32_t candidate, uint32_t unit)
{
    const struct dependences *dependences = ledger->dependences;
    const struct instance *instance = &dependences->instances[unit];
    struct account *account = &ledger->accounts[candidate];
    ledger->candidate_of[unit] = candidate;
    account->scalar_operands += instance->instruction->input_count;

    for (uint32_t output = 0; output < instance->instruction->output_count; output++) {
        uint32_t node = instance->nodes[instance->instruction->outputs[output]];
        ledger->scalar_needs[node] =
            dependences->readers[node].count + is_needed_outside_instances(dependences, node);
        account->scalar_results += ledger->scalar_needs[node] > 0;
    }
}

bool ledger_open(struct ledger *ledger, struct arena *arena, const struct dependences *dependences,
                 const struct candidate_list *candidates, const struct simd_machine *machine)
{
    *ledger = (struct ledger){
        .dependences = dependences,
        .machine = machine,
        .accounts = ARENA_NEW(arena, struct account, candidates->lanes.count),
        .candidate_count = (uint32_t)candidates->lanes.count,
        .candidate_of = ARENA_NEW(arena, uint32_t, dependences->instance_count),
        .scalar_needs = ARENA_NEW(arena, uint32_t, dependences->block->node_count),
    };
    if (!ledger->accounts || !ledger->candidate_of || !ledger->scalar_needs) {
        return false;
    }

    for (uint32_t unit = 0; unit < dependences->instance_count; unit++) {
        ledger->candidate_of[unit] = NO_VERTEX;
    }
    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        struct node_set lanes = candidates->lanes.items[candidate];
        ledger->accounts[candidate].lanes = lanes;
        for (uint32_t lane = 0; lane < lanes.count; lane++) {
            enter_lane(ledger, candidate, lanes.items[lane]);
        }
    }
    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        ledger_toggle(ledger, candidate);
    }
    return true;
}
