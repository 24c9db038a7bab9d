/*
 * Runs the SQL on the standard input against a database in memory, and digests every row that comes
 * back. A statement's parameter, if it has one, is the size given on the command line.
 */
#include "driver.h"

#include <sqlite3.h>
#include <stdlib.h>

typedef struct {
    size_t rows;
    uint64_t digest;
} results;

static void add_row(results *seen, sqlite3_stmt *statement)
{
    seen->rows++;
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        const unsigned char *text = sqlite3_column_text(statement, column);
        size_t size = (size_t)sqlite3_column_bytes(statement, column);
        seen->digest = driver_digest(seen->digest, text, size);
    }
}

/* Runs the script's first statement, and returns the rest of the script. */
static const char *run_statement(sqlite3 *database, const char *script, int size, results *seen)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, script, -1, &statement, &script) != SQLITE_OK) {
        driver_fail(sqlite3_errmsg(database));
    }
    if (!statement) { /* Only space or a comment was left. */
        return script;
    }

    if (sqlite3_bind_parameter_count(statement) > 0) {
        sqlite3_bind_int(statement, 1, size);
    }
    while (sqlite3_step(statement) == SQLITE_ROW) {
        add_row(seen, statement);
    }
    if (sqlite3_finalize(statement) != SQLITE_OK) {
        driver_fail(sqlite3_errmsg(database));
    }
    return script;
}

int main(int argc, char **argv)
{
    driver_require(argc == 2, "usage: sqlite SIZE <SCRIPT");
    int size = driver_positive(argv[1]);
    driver_input input = driver_read_input();

    sqlite3 *database;
    driver_require(sqlite3_open(":memory:", &database) == SQLITE_OK, "cannot open a database");
    results seen = {0};
    for (const char *script = input.bytes; *script;) {
        script = run_statement(database, script, size, &seen);
    }

    sqlite3_close(database);
    free(input.bytes);
    return driver_report(seen.rows, "rows", seen.digest);
}
