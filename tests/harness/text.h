/* Looking for a part of a text. A failed assertion shows the text. */
#ifndef HARNESS_TEXT_H
#define HARNESS_TEXT_H

#include <check.h>
#include <string.h>

static inline void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no \"%s\" in\n%.3000s", part, text);
}

static inline void assert_lacks(const char *text, const char *part)
{
    ck_assert_msg(!strstr(text, part), "\"%s\" in\n%.3000s", part, text);
}

static inline size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

#endif
