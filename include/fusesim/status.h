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
 * - A structure starts with `size`, which the caller sets to its `sizeof`.
 */
#ifndef FUSESIM_STATUS_H
#define FUSESIM_STATUS_H

/** Marks a function that the library exports. */
#define FUSESIM_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/** The result of a call. The values are permanent. */
typedef enum fusesim_status {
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

#ifdef __cplusplus
}
#endif

#endif
