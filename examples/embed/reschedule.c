/*
 * A filter around the block API, which the campaign of random blocks drives. Each line of input is
 *
 *     LIVE_OUT SCRATCH NO_VOLATILE CODE [PINNED_OFFSET]...
 *
 * all in hexadecimal, with two digits for each byte of CODE. Each line of output is the new code.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <caif/block.h>

#include "fail.h"

enum {
    MOST_CODE_BYTES = 1 << 16,
    MOST_PINS = MOST_CODE_BYTES / 2,
};

static const char spaces[] = " \t\r\n";

struct request {
    caif_block_input input;
    uint8_t code[MOST_CODE_BYTES];
    uint32_t pinned[MOST_PINS];
};

static uint64_t parse_number(const char *word)
{
    char *end = NULL;
    uint64_t value = word ? strtoull(word, &end, 16) : 0;
    if (!word || *end != '\0') {
        fail("expected a hexadecimal number");
    }
    return value;
}

static size_t parse_code(const char *word, uint8_t *code)
{
    size_t digits = word ? strlen(word) : 0;
    if (digits == 0 || digits % 2 != 0 || digits / 2 > MOST_CODE_BYTES) {
        fail("expected at most 64 KiB of code, with two digits for each byte");
    }
    for (size_t byte = 0; byte < digits / 2; byte++) {
        code[byte] = (uint8_t)parse_number((char[]){word[2 * byte], word[2 * byte + 1], '\0'});
    }
    return digits / 2;
}

static void parse_request(char *line, struct request *request)
{
    caif_block_input *input = &request->input;
    *input = (caif_block_input){sizeof *input, .code = request->code, .pinned = request->pinned};
    input->live_out = parse_number(strtok(line, spaces));
    input->scratch = parse_number(strtok(NULL, spaces));
    input->no_volatile = parse_number(strtok(NULL, spaces)) != 0;
    input->code_bytes = parse_code(strtok(NULL, spaces), request->code);

    for (const char *word; (word = strtok(NULL, spaces));) {
        if (input->pinned_count == MOST_PINS) {
            fail("too many pinned offsets");
        }
        request->pinned[input->pinned_count++] = (uint32_t)parse_number(word);
    }
}

static void answer(caif_block *block, const caif_block_input *input)
{
    caif_block_result result = {.size = sizeof result};
    if (caif_block_schedule(block, input, &result) != CAIF_OK) {
        fail(caif_block_error(block));
    }
    if (result.warning) {
        fprintf(stderr, "example: warning: %s\n", result.warning);
    }

    for (size_t byte = 0; byte < input->code_bytes; byte++) {
        printf("%02x", result.code[byte]);
    }
    putchar('\n');
}

static caif_block *create_scheduler(const char *rules)
{
    caif_options *options;
    if (caif_options_create(&options) != CAIF_OK) {
        fail("out of memory");
    }
    if (caif_options_set(options, "rules", rules) != CAIF_OK) {
        fail(caif_options_error(options));
    }

    caif_block *block;
    if (caif_block_create(options, &block) != CAIF_OK) {
        fail("out of memory");
    }
    caif_options_destroy(options);
    return block;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2) {
        fail("usage: reschedule RULES <BLOCKS");
    }
    caif_block *block = create_scheduler(arguments[1]);

    static struct request request;
    char *line = NULL;
    size_t line_bytes = 0;
    while (getline(&line, &line_bytes, stdin) > 0) {
        parse_request(line, &request);
        answer(block, &request.input);
    }

    free(line);
    caif_block_destroy(block);
    return finish_output();
}
