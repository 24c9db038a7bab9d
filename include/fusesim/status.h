/**
 * @file
 * Status codes and the version of libfusesim.
 *
 * These rules hold for the whole library:
 * - A handle comes from its `_create` function and goes to its `_destroy`, which accepts NULL.
 * - A function that can fail returns a ::fusesim_status. The message stays on the handle, where
 *   its `_error` function finds it, until that handle's next failure.
 * - A handle serves one thread at a time. Separate handles are independent.
 * - Strings that are passed in are copied unless a function says otherwise.
 * - NULL for a handle, or for a pointer that is not described as optional, is never a crash. The
 *   call fails, or gives zero, false, or no text. There is no message if the handle is NULL or is
 *   taken as `const`, or if the function has none; the status then says all.
 * - A structure starts with `size`. The caller zeroes the structure and sets that to its `sizeof`.
 *   It may come from an older or a newer header: fields that the caller lacks count as zero, and
 *   those that the library lacks are not written, and must be zero in an input.
 * - Later releases may add values to any enum.
 * - A callback returns normally: no exception or `longjmp` may pass through the library.
 */
#ifndef FUSESIM_STATUS_H
#define FUSESIM_STATUS_H

#include <stdint.h>

/** Changes only when the API or the ABI breaks. It is the number in the soname. */
#define FUSESIM_VERSION_MAJOR 1
/** Changes when something is added. */
#define FUSESIM_VERSION_MINOR 0
/** Changes when something is mended. */
#define FUSESIM_VERSION_PATCH 0
/** The headers' version as one number: 10203 for 1.2.3. */
#define FUSESIM_VERSION_NUMBER \
    (FUSESIM_VERSION_MAJOR * 10000 + FUSESIM_VERSION_MINOR * 100 + FUSESIM_VERSION_PATCH)

/** Lets an enum hold the values of later releases in C++, as it does in C. */
#ifdef __cplusplus
#define FUSESIM_ENUM_BASE : unsigned int
#else
#define FUSESIM_ENUM_BASE
#endif

/** Marks a function that the library exports. */
#define FUSESIM_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/** The result of a call. The values are permanent. */
typedef enum fusesim_status FUSESIM_ENUM_BASE {
    FUSESIM_OK = 0,                /**< Success. */
    FUSESIM_ERROR_ARGUMENT = 1,    /**< A NULL or otherwise unusable argument. */
    FUSESIM_ERROR_MEMORY = 2,      /**< The host ran out of memory. */
    FUSESIM_ERROR_PARAMETER = 3,   /**< An unknown name, a bad value or an impossible core. */
    FUSESIM_ERROR_IO = 4,          /**< A file could not be read or written. */
    FUSESIM_ERROR_FORMAT = 5,      /**< Input is damaged, or is not what it should be. */
    FUSESIM_ERROR_UNSUPPORTED = 6, /**< The program needs something that is not simulated. */
    FUSESIM_ERROR_STATE = 7,       /**< The call does not fit what the handle has done so far. */
    FUSESIM_ERROR_INTERNAL = 8,    /**< The model caught a fault of its own; please report it. */
} fusesim_status;

#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
_Static_assert(sizeof(fusesim_status) == 4, "libfusesim needs 32-bit enums; drop -fshort-enums");
#endif

/**
 * Describes a status in a few words, for failures that leave no handle to ask.
 * @param status Any value.
 * @return A static string.
 */
FUSESIM_API const char *fusesim_status_text(fusesim_status status);

/**
 * Tells the library's version.
 * @return A static string such as "1.2.3".
 */
FUSESIM_API const char *fusesim_version(void);

/**
 * Tells the library's version, which may be later than that of the headers.
 * @return A number in the form of ::FUSESIM_VERSION_NUMBER.
 */
FUSESIM_API uint32_t fusesim_version_number(void);

#ifdef __cplusplus
}
#endif

#endif
