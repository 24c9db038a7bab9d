/* Wraps the libraries' other sources of memory. faults/symbols_test.py knows that these are all. */
#include <stdarg.h>
#include <stdio.h>

#include "harness/allocation.h"

static void *counted(void *block)
{
    allocation_count(block != NULL);
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__real_realloc(void *block, size_t bytes);
void *__wrap_realloc(void *block, size_t bytes);
void __real_free(void *block);
void __wrap_free(void *block);
int __wrap_asprintf(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);
int __real_fclose(FILE *stream);
int __wrap_fclose(FILE *stream);

void *__wrap_malloc(size_t bytes)
{
    return allocation_is_refused() ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_realloc(void *block, size_t bytes)
{
    if (!block) {
        return __wrap_malloc(bytes);
    }
    return allocation_is_refused() ? NULL : __real_realloc(block, bytes);
}

void __wrap_free(void *block)
{
    allocation_count(block ? -1 : 0);
    __real_free(block);
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    if (allocation_is_refused()) {
        return -1;
    }

    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(text, format, arguments);
    va_end(arguments);
    allocation_count(length >= 0);
    return length;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    return allocation_is_refused() ? NULL : counted(__real_fopen(path, mode));
}

int __wrap_fclose(FILE *stream)
{
    allocation_count(-1);
    return __real_fclose(stream);
}
/* NOLINTEND(bugprone-reserved-identifier) */
