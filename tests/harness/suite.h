/* Every Check program is one file that defines add_tests; the harness supplies main. */
#ifndef HARNESS_SUITE_H
#define HARNESS_SUITE_H

#include <check.h>

void add_tests(TCase *tests);

/* Runs `test` once for each row of the array `cases`, with the row's index in _i. */
#define add_table_test(tests, test, cases) \
    tcase_add_loop_test(tests, test, 0, (int)(sizeof(cases) / sizeof((cases)[0])))

#endif
