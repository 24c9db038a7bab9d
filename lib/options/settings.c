#include "options/settings.h"

#include "options/limits.h"

#define MOST_MILLIADDERS UINT64_C(1000000000000)

static const char *const levels[] = {"off", "paper", "full", NULL};
static const char *const packings[] = {"off", "auto", "always", NULL};
static const char *const speculations[] = {"off", "auto", "always", NULL};
static const char *const hintings[] = {"off", "default", NULL};
static const char *const goals[] = {"speed", "size", NULL};

#define FIELD(name) #name, offsetof(struct settings, name)
#define CHOICE(names, preset) preset, 0, COUNT_OF(names) - 2, names
#define NUMBER(preset, minimum, maximum) preset, minimum, maximum, NULL

static const struct parameter options[] = {
    {FIELD(level), CHOICE(levels, LEVEL_FULL),
     "How much the optimizer does; off only verifies its input."},
    {FIELD(rules), SHIPPED_SET_DEFAULT, 0, SHIPPED_SET_COUNT - 1, shipped_set_names,
     "What the core fuses: one of these sets, or a rule file as FILE or FILE:SET."},
    {FIELD(points_to), CHOICE(parameter_switch, true),
     "Find where the whole module's pointers may lead. The next two options need this."},
    {FIELD(flow_sensitive), CHOICE(parameter_switch, true),
     "Refine the points-to sets by the order of stores and loads."},
    {FIELD(mod_ref), CHOICE(parameter_switch, true),
     "Summarize what each function reads and writes, so that accesses can cross calls."},
    {FIELD(analysis_budget), NUMBER(500, 0, 1000000),
     "Steps for each instruction of the module, after which those three analyses give up."},
    {FIELD(unroll), CHOICE(parameter_switch, true),
     "Unroll innermost loops, so that successive iterations can pair."},
    {FIELD(unroll_limit), NUMBER(50, 1, 1000),
     "At level paper, unroll only loops with fewer instructions than this."},
    {FIELD(unroll_factor), NUMBER(0, 0, 64),
     "At level full, unroll by this factor; 0 chooses one for each loop."},
    {FIELD(remove_counters), CHOICE(parameter_switch, true),
     "End an unrolled loop on one of its addresses, so that it needs no counter."},
    {FIELD(widen_counters), CHOICE(parameter_switch, true),
     "At level full, give a loop whose bound is wider than its unsigned counter a wide one."},
    {FIELD(split_sums), CHOICE(parameter_switch, true),
     "At level full, spread an unrolled sum that may be reassociated over several registers."},
    {FIELD(separate_loops), CHOICE(parameter_switch, true),
     "At level full, part a counted loop from an outer one that shares its header."},
    {FIELD(jam), CHOICE(parameter_switch, true),
     "At level full, unroll outer loops and jam the copies of their inner loops."},
    {FIELD(jam_factor), NUMBER(0, 0, 16),
     "Jam this many iterations, or as many as are legal; 0 chooses for each loop."},
    {FIELD(version), CHOICE(parameter_switch, true),
     "At level full, version a loop on a run-time check that its arrays do not overlap."},
    {FIELD(lift), CHOICE(parameter_switch, true),
     "At level full, take accesses to fixed addresses out of innermost loops."},
    {FIELD(expand_copies), CHOICE(parameter_switch, true),
     "At level full, write a short memcpy as loads and stores that pair."},
    {FIELD(speculate), CHOICE(speculations, SPECULATION_AUTO),
     "At level full, move loads above branches: none, those that gain by it, or all that can."},
    {FIELD(speculate_distance), NUMBER(1, 1, 16),
     "How many blocks up the dominator tree a load may move."},
    {FIELD(speculate_threshold), NUMBER(60, 0, 100),
     "Move a load only to where it is needed with at least this probability, in percent."},
    {FIELD(prefetch), CHOICE(parameter_switch, true),
     "Where a load might fault if moved, and the target has Zicbop, prefetch its line instead."},
    {FIELD(hints), CHOICE(hintings, HINTS_OFF),
     "Guess branches from the names in their conditions: no, by the shipped model, or by a FILE."},
    {FIELD(matching), CHOICE(parameter_switch, true),
     "At level full, choose pairs by matching over the block instead of first come."},
    {FIELD(sink), CHOICE(parameter_switch, true),
     "At level full, sink the head to its tail where the tail cannot rise."},
    {FIELD(cost_model), CHOICE(parameter_switch, true),
     "At level full, decline what would not pay; off does whatever is legal."},
    {FIELD(keep_order), CHOICE(parameter_switch, true),
     "Keep LLVM's scheduler from reordering blocks of pairs until they spill."},
    {FIELD(pack), CHOICE(packings, PACKING_AUTO),
     "Which pairs become one pseudo-instruction: none, those that gain by it, or all that can."},
    {FIELD(remarks), CHOICE(parameter_switch, false),
     "Record a remark for each pair or loop transformation, made or missed."},
    {FIELD(explain_branches), CHOICE(parameter_switch, false),
     "Add to the remarks each branch's probabilities, their source and its words."},
    {FIELD(no_volatile), CHOICE(parameter_switch, false),
     "Tell the scheduler that no plain load or store is volatile or atomic."},
    {FIELD(rename), CHOICE(parameter_switch, true),
     "Let the scheduler rename registers, which can falsify a debugger's view of variables."},
    {FIELD(goal), CHOICE(goals, 0), "What the exact solver minimizes."},
    {FIELD(budget), NUMBER(DEFAULT_BUDGET, 0, UINT64_C(1) << 50),
     "The work that the exact solver may spend on one function."},
    {FIELD(file_budget), NUMBER(DEFAULT_FILE_BUDGET, 0, UINT64_C(1) << 50),
     "The work for a whole file; 0 is no limit. The default grows with a larger budget."},
    {FIELD(time_limit_ms), NUMBER(0, 0, UINT32_MAX),
     "When it stops searching a file; 0 is never. A limit makes the result depend on the host."},
    {FIELD(ise_read_ports), NUMBER(4, 1, MOST_PORTS),
     "How many registers a custom instruction may read."},
    {FIELD(ise_write_ports), NUMBER(2, 1, MOST_PORTS),
     "How many registers a custom instruction may write."},
    {FIELD(ise_instructions), NUMBER(10, 0, 256), "How many custom instructions may be selected."},
    {FIELD(ise_area_milliadders), NUMBER(MOST_MILLIADDERS, 0, MOST_MILLIADDERS),
     "The area of all custom scalar instructions together, in thousandths of an adder."},
    {FIELD(ise_unroll_factor), NUMBER(8, 1, 64),
     "At level full, unroll hot loops up to this often before looking for custom instructions."},
    {FIELD(ise_budget), NUMBER(200000000, 0, UINT64_C(1) << 50),
     "The work that the enumeration of custom instructions may spend on one module."},
    {FIELD(vector_width), NUMBER(4, 1, MOST_LANES),
     "The lanes of a custom SIMD instruction; 1 allows none."},
    {FIELD(partial_vectors), CHOICE(parameter_switch, true),
     "At level full, let a custom SIMD instruction run with idle lanes."},
    {FIELD(shuffle_cycles), NUMBER(0, 0, 1000),
     "The cycles that shuffling adds to each transfer of scalars into a SIMD register."},
    {FIELD(extract_cycles), NUMBER(0, 0, 1000),
     "The cycles that extracting adds to each transfer out of one."},
    {FIELD(free_transfers), CHOICE(parameter_switch, false),
     "Charge custom SIMD instructions nothing for packing and unpacking."},
    {FIELD(circuit_penalty), NUMBER(2, 0, 1000),
     "How much each dependence cycle counts against a SIMD candidate, when one must be removed."},
    {FIELD(circuit_budget), NUMBER(100000, 0, UINT64_C(1) << 50),
     "How many edges the search for those cycles may follow in one block, for each width."},
};

const struct parameter_table settings_table = {"option", options, COUNT_OF(options)};

struct settings settings_default(void)
{
    struct settings defaults = {0};
    parameters_reset(&settings_table, &defaults);
    rule_set_load_shipped(&defaults.rule_set, SHIPPED_SET_DEFAULT);
    hint_model_load_default(&defaults.hint_model);
    return defaults;
}
