/* Lays out a record, and decides which form each clause takes. */
#include "rules/export.h"

#include "rules/opcode_set.h"
#include "rules/show.h"
#include "rules/vocabulary.h"
#include "support/spelling.h"

enum form {
    FORM_SECOND_PREDICATE,
    FORM_FIRST_PREDICATE,
    FORM_TIE, /* TieReg and its kin. */
    FORM_CODE,
};

enum {
    NOWHERE = -1
};

/* Where every opcode of a half has this field as an integer register, or NOWHERE. */
static int common_position(const struct rule *rule, enum rule_half half, enum term_kind field)
{
    struct opcode_set rest = *rule_opcodes(rule, half);
    unsigned opcode = opcode_set_next(&rest, 0);
    take_alike(&rest, field);
    bool is_common =
        opcode_set_is_empty(&rest) && opcode_field_type(opcode, field) == FIELD_INTEGER_REGISTER;
    return is_common ? opcode_field_position(opcode, field) : NOWHERE;
}

static int term_position(const struct rule *rule, const struct rule_term *term)
{
    return term_is_field(term) ? common_position(rule, term->half, term->kind) : NOWHERE;
}

/* Not for a commutative one: IsCommutable lets the tie and the overwrite pick different sources. */
static bool is_tied_dependence(const struct rule *rule, const struct condition *clause)
{
    return !clause->commutative && common_position(rule, HALF_FIRST, TERM_RD) != NOWHERE &&
           common_position(rule, HALF_SECOND, TERM_RS1) != NOWHERE &&
           (clause->kind == CONDITION_FEEDS ||
            common_position(rule, HALF_SECOND, TERM_RD) != NOWHERE);
}

static bool is_tie(const struct rule *rule, const struct condition *clause)
{
    switch (clause->kind) {
    case CONDITION_EQUAL:
        return clause->left.half != clause->right.half &&
               term_position(rule, &clause->left) != NOWHERE &&
               term_position(rule, &clause->right) != NOWHERE;
    case CONDITION_FEEDS:
    case CONDITION_CHAIN:
        return is_tied_dependence(rule, clause);
    case CONDITION_SAME_BASE:
        /* No predicate says that a head load spares the base. */
        return opcode_set_units(&rule->first) == UNITS_STORE;
    default:
        return false;
    }
}

static enum form form_of(const struct rule *rule, const struct condition *clause)
{
    if (is_predicate(rule, clause, HALF_SECOND)) {
        return FORM_SECOND_PREDICATE;
    }
    if (is_predicate(rule, clause, HALF_FIRST)) {
        return FORM_FIRST_PREDICATE;
    }
    return is_tie(rule, clause) ? FORM_TIE : FORM_CODE;
}

static void open_predicate(struct writer *out, enum rule_half half)
{
    put(out, "  %sFusionPredicateWithMCInstPredicate<", half == HALF_FIRST ? "First" : "Second");
}

static void put_predicate(struct writer *out, const struct rule *rule,
                          const struct condition *condition, enum rule_half half)
{
    open_predicate(out, half);
    put(out, "\n    ");
    export_predicate(out, rule, condition, half);
    put(out, ">,\n");
}

static void put_half(struct writer *out, const struct rule_set *set, const struct rule *rule,
                     enum rule_half half)
{
    open_predicate(out, half);
    export_opcode_check(out, rule_opcodes(rule, half));
    put(out, ">,\n");

    enum form form = half == HALF_FIRST ? FORM_FIRST_PREDICATE : FORM_SECOND_PREDICATE;
    FOR_EACH_CLAUSE (clause, set, rule) {
        if (form_of(rule, clause) == form) {
            put_predicate(out, rule, clause, half);
        }
    }
}

/* Says that rs2 is not rs1 again. Beside an integer rs1, only an integer rs2 could be. */
static void put_read_once(struct writer *out, const struct rule *rule)
{
    struct opcode_set rest = rule->second;
    while (!opcode_set_is_empty(&rest)) {
        struct opcode_set alike = take_alike(&rest, TERM_RS2);
        unsigned opcode = opcode_set_next(&alike, 0);
        if (opcode_field_type(opcode, TERM_RS2) == FIELD_INTEGER_REGISTER) {
            open_predicate(out, HALF_SECOND);
            put(out, "\n    CheckNot<CheckAll<[");
            export_opcode_check(out, &alike);
            put(out, ", CheckSameRegOperand<%d, %d>]>>>,\n",
                opcode_field_position(opcode, TERM_RS1), opcode_field_position(opcode, TERM_RS2));
        }
    }
}

static void put_tie(struct writer *out, const struct rule *rule, const struct condition *clause)
{
    int source = common_position(rule, HALF_SECOND, TERM_RS1);
    if (clause->kind == CONDITION_EQUAL) {
        bool is_in_order = clause->left.half == HALF_FIRST;
        put(out, "  TieReg<%d, %d>,\n",
            term_position(rule, is_in_order ? &clause->left : &clause->right),
            term_position(rule, is_in_order ? &clause->right : &clause->left));
    } else if (clause->kind == CONDITION_SAME_BASE) {
        put(out, "  TieReg<%d, %d>,\n", source, source);
    } else {
        put(out, "  TieReg<0, %d>,\n", source);
        open_predicate(out, HALF_FIRST);
        put(out, "CheckNot<CheckRegOperand<0, X0>>>,\n");
        put_read_once(out, rule);
        if (clause->kind == CONDITION_CHAIN) {
            put(out, "  SecondInstHasSameReg<0, %d>,\n  OneUse,\n", source);
        }
    }
}

static void put_relations(struct writer *out, const struct rule_set *set, const struct rule *rule)
{
    const struct condition *coded[RULE_CONDITIONS_PER_RULE];
    size_t coded_count = 0;
    FOR_EACH_CLAUSE (clause, set, rule) {
        enum form form = form_of(rule, clause);
        if (form == FORM_TIE) {
            put_tie(out, rule, clause);
        } else if (form == FORM_CODE) {
            coded[coded_count++] = clause;
        }
    }

    if (coded_count > 0) {
        put(out, "  FusionPredicateWithCode<[{\n  {\n");
        export_code(out, rule, coded, coded_count);
        put(out, "  }\n  }]>,\n");
    }
}

static void put_notes(struct writer *out, const struct rule_set *set, const struct rule *rule,
                      const char *margin)
{
    static const char unexported[] = "is left out; it belongs in the scheduling model";

    FOR_EACH_CLAUSE (clause, set, rule) {
        if (form_of(rule, clause) == FORM_CODE) {
            put(out, "%s%s: TableGen cannot express '", margin, rule->name);
            show_condition(out, clause);
            put(out, "'; it is written as C++\n");
        }
    }
    if (rule->unit != RULE_DEFAULT_UNIT) {
        put(out, "%s%s: 'unit %s' %s\n", margin, rule->name, unit_names[rule->unit], unexported);
    }
    if (rule->latency_cycles != 0) {
        put(out, "%s%s: 'latency %d' %s\n", margin, rule->name, rule->latency_cycles, unexported);
    }
}

/* Different names make different identifiers. */
static void put_identifier(struct writer *out, const char *name)
{
    put(out, "_");
    for (; *name; name++) {
        if (*name == '.') {
            put(out, "Dot");
        } else {
            put(out, "%c", spelling_fold(*name));
        }
    }
}

static void put_record_name(struct writer *out, const char *prefix, const struct rule_set *set,
                            const struct rule *rule)
{
    put(out, "%s", prefix);
    put_identifier(out, set->name);
    put_identifier(out, rule->name);
}

static void put_record(struct writer *out, const struct rule_set *set, const struct rule *rule)
{
    put(out, "\n");
    put_notes(out, set, rule, "// ");
    put_record_name(out, "def Fuse", set, rule);
    put(out, " : Fusion<\"fuse-%s-%s\",\n", set->name, rule->name);
    put_record_name(out, "    \"HasFuse", set, rule);
    put(out, "\", \"Fuse ");
    show_halves(out, rule);
    put(out, "\", [\n");

    /* LLVM first asks with no first instruction, to learn whether the second could ever fuse. */
    put_half(out, set, rule, HALF_SECOND);
    put(out, "  WildcardTrue,\n");
    put_half(out, set, rule, HALF_FIRST);
    put_relations(out, set, rule);
    put(out, "]>;\n");
}

void export_records(struct writer *out, const struct rule_set *set)
{
    put(out, "// The fusion rules '%s', exported by CAIF for LLVM's RISC-V back end.\n", set->name);
    for (uint64_t rest = set->enabled; rest; rest &= rest - 1) {
        put_record(out, set, &set->rules[__builtin_ctzll(rest)]);
    }
}

void export_notes(struct writer *out, const struct rule_set *set)
{
    for (uint64_t rest = set->enabled; rest; rest &= rest - 1) {
        put_notes(out, set, &set->rules[__builtin_ctzll(rest)], "");
    }
}
