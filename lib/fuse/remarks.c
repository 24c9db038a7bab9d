/* Readers show a remark's message by joining the values of its arguments. */
#include "fuse/remarks.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "caif/alias.h"
#include "ir/module.h"

/* Keeps a terminator just past the end of the text. */
static void append(struct remarks *remarks, const char *text, size_t length)
{
    for (size_t index = 0; index < length && !remarks->arena.exhausted; index++) {
        (void)VECTOR_PUSH(&remarks->arena, &remarks->text, text[index]);
    }
    bool is_terminated = VECTOR_PUSH(&remarks->arena, &remarks->text, '\0');
    if (is_terminated) {
        remarks->text.count--;
    }
}

/* For our own words, which are short. Users' names go through append_quoted. */
PRINTF_FORMAT(2, 3) static void append_format(struct remarks *remarks, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    append(remarks, line, strlen(line));
}

static bool is_printable(uint32_t code)
{
    bool is_line_break = code == 0x2028 || code == 0x2029;
    return (code >= 0xA0 && code < 0xD800 && !is_line_break) || (code >= 0xE000 && code < 0xFFFE) ||
           (code >= 0x10000 && code <= 0x10FFFF);
}

/* The length of the first character, if it is UTF-8 that YAML takes as it is; otherwise zero. */
static size_t printable_length(const char *text, size_t available)
{
    static const uint32_t lowest_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};

    unsigned char lead = (unsigned char)text[0];
    if (lead < 0xC0 || lead >= 0xF8) {
        return lead >= ' ' && lead <= '~';
    }

    size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = lead & (0x7FU >> length);
    for (size_t index = 1; index < length; index++) {
        if (index == available || (text[index] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[index] & 0x3F);
    }
    return code >= lowest_code[length] && is_printable(code) ? length : 0;
}

static bool needs_escapes(const char *text, size_t length)
{
    for (size_t index = 0, step; index < length; index += step) {
        step = printable_length(text + index, length - index);
        if (step == 0) {
            return true;
        }
    }
    return false;
}

static void append_escaped(struct remarks *remarks, const char *text, size_t length)
{
    for (size_t index = 0; index < length;) {
        size_t step = printable_length(text + index, length - index);
        if (step == 0 || text[index] == '"' || text[index] == '\\') {
            append_format(remarks, "\\x%02X", (unsigned char)text[index++]);
        } else {
            append(remarks, text + index, step);
            index += step;
        }
    }
}

/* LLVM's own reader strips only single quotes, so those are used wherever YAML allows. */
static void append_quoted(struct remarks *remarks, const char *text, size_t length)
{
    if (needs_escapes(text, length)) {
        append(remarks, "\"", 1);
        append_escaped(remarks, text, length);
        append(remarks, "\"", 1);
        return;
    }

    append(remarks, "'", 1);
    for (size_t index = 0; index < length; index++) {
        append(remarks, "'", text[index] == '\'');
        append(remarks, text + index, 1);
    }
    append(remarks, "'", 1);
}

static void append_location(struct remarks *remarks, const char *indent, LLVMValueRef instruction)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    if (length == 0) {
        return;
    }
    append_format(remarks, "%sDebugLoc:        { File: ", indent);
    append_quoted(remarks, file, length);
    append_format(remarks, ", Line: %u, Column: %u }\n", LLVMGetDebugLocLine(instruction),
                  LLVMGetDebugLocColumn(instruction));
}

static void append_argument(struct remarks *remarks, const char *key, const char *value)
{
    append_format(remarks, "  - %s: %*s", key, (int)(15 - strlen(key)), "");
    append_quoted(remarks, value, strlen(value));
    append(remarks, "\n", 1);
}

static void append_instruction(struct remarks *remarks, const char *key, LLVMValueRef instruction)
{
    const char *noun = "instruction";
    if (LLVMIsALoadInst(instruction)) {
        noun = "load";
    } else if (LLVMIsAStoreInst(instruction)) {
        noun = "store";
    } else if (LLVMIsACallInst(instruction)) {
        noun = "call";
    }
    append_argument(remarks, key, noun);
    append_location(remarks, "    ", instruction);
}

static void append_heading(struct remarks *remarks, const struct remark *remark)
{
    const char *outcome = remark->is_missed ? "Missed" : "Passed";
    append_format(remarks, "--- !%s\nPass:            caif\nName:            %s\n",
                  remark->is_analysis ? "Analysis" : outcome, remark->name);

    const char *function = remark->function;
    size_t length = function ? strlen(function) : 0;
    if (!function) {
        append_location(remarks, "", remark->subject);
        function = LLVMGetValueName2(ir_function_of(remark->subject), &length);
    }
    size_t marker = length > 0 && function[0] == '\1'; /* Means "do not mangle". */
    append_format(remarks, "Function:        ");
    append_quoted(remarks, function + marker, length - marker);
    append_format(remarks, "\nArgs:\n");
}

static void append_tail(struct remarks *remarks, const struct remark *remark)
{
    char distance[sizeof "-9223372036854775808"];
    (void)snprintf(distance, sizeof distance, "%" PRId64, remark->distance_bytes);

    append_argument(remarks, "String", " with the ");
    append_instruction(remarks, remark->has_probability ? "Partner" : "Tail", remark->tail);
    append_argument(remarks, "String", " at byte distance ");
    append_argument(remarks, "Distance", distance);
}

/* Names only the analyses that look beyond the function, since any compiler has the others. */
static void append_evidence(struct remarks *remarks, unsigned evidence)
{
    const char *joint = ", thanks to ";
    for (caif_analysis analysis = CAIF_ANALYSIS_POINTS_TO; evidence >> analysis; analysis++) {
        if (evidence & 1U << analysis) {
            append_argument(remarks, "String", joint);
            append_argument(remarks, "Analysis", caif_analysis_name(analysis));
            joint = " and ";
        }
    }
}

static void append_factor(struct remarks *remarks, unsigned factor)
{
    char text[sizeof "4294967295"];
    (void)snprintf(text, sizeof text, "%u", factor);
    append_argument(remarks, "String", " by ");
    append_argument(remarks, "Factor", text);
}

/* In whole tenths, since the C library would follow the host's locale. */
static void append_probability(struct remarks *remarks, double probability)
{
    char text[sizeof "429496729.5"];
    unsigned tenths = (unsigned)(1000 * probability + 0.5);
    (void)snprintf(text, sizeof text, "%u.%u", tenths / 10, tenths % 10);
    append_argument(remarks, "String", ", needed with probability ");
    append_argument(remarks, "Probability", text);
    append_argument(remarks, "String", "%");
}

static void append_reason(struct remarks *remarks, const struct remark *remark)
{
    append_argument(remarks, "String", ": ");
    append_argument(remarks, "String", caif_reason_text(remark->reason));
    append_argument(remarks, "String", " [");
    append_argument(remarks, "Reason", caif_reason_name(remark->reason));
    if (remark->blocker) {
        append_argument(remarks, "String", ", at the ");
        append_instruction(remarks, "Blocker", remark->blocker);
    }
    append_argument(remarks, "String", "]");
}

void remarks_add(struct remarks *remarks, const struct remark *remark)
{
    if (!remarks->enabled) {
        return;
    }
    append_heading(remarks, remark);
    append_argument(remarks, "String", remark->summary);
    if (remark->tail) {
        append_tail(remarks, remark);
    }
    if (remark->factor > 0) {
        append_factor(remarks, remark->factor);
    }
    for (size_t index = 0; index < remark->detail_count; index++) {
        append_argument(remarks, "String", remark->details[index].lead);
        append_argument(remarks, remark->details[index].key, remark->details[index].text);
    }
    if (remark->has_probability) {
        append_probability(remarks, remark->probability);
    }
    append_evidence(remarks, remark->evidence);
    if (remark->reason != CAIF_REASON_NONE) {
        append_reason(remarks, remark);
    }
    append_format(remarks, "...\n");
}

const char *remarks_text(const struct remarks *remarks)
{
    return remarks->text.count > 0 && !remarks->arena.exhausted ? remarks->text.items : "";
}

void remarks_clear(struct remarks *remarks)
{
    arena_release(&remarks->arena);
    *remarks = (struct remarks){.enabled = remarks->enabled};
}
