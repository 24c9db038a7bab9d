/**
 * @file
 * Status codes and the version of libcaif.
 *
 * These rules hold for the whole library:
 * - A handle comes from its `_create` function and goes to its `_destroy`, which accepts NULL.
 * - A function that can fail returns a ::caif_status. The message stays on the handle, where its
 *   `_error` function finds it, until that handle's next failure.
 * - Modules and contexts are borrowed, and must outlive the handles that work on them.
 * - Strings and arrays that are passed in are not kept, unless a function says otherwise.
 * - A handle serves one thread at a time. Handles on separate LLVM contexts are independent.
 * - NULL for a handle, or for a pointer that is not described as optional, is never a crash. The
 *   call fails, or gives zero, false, or no text. There is no message if the handle is NULL or is
 *   taken as `const`, or if the function has none; the status then says all.
 * - A structure starts with `size`. The caller zeroes the structure and sets that to its `sizeof`.
 *   It may come from an older or a newer header: fields that the caller lacks count as zero, and
 *   those that the library lacks are not written, and must be zero in an input.
 * - Later releases may add values to any enum.
 * - A callback returns normally: no exception or `longjmp` may pass through the library.
 */
#ifndef CAIF_STATUS_H
#define CAIF_STATUS_H

#include <stdint.h>

/** Changes only when the API or the ABI breaks. It is the number in the soname. */
#define CAIF_VERSION_MAJOR 1
/** Changes when something is added. */
#define CAIF_VERSION_MINOR 0
/** Changes when something is mended. */
#define CAIF_VERSION_PATCH 0
/** The headers' version as one number: 10203 for 1.2.3. */
#define CAIF_VERSION_NUMBER \
    (CAIF_VERSION_MAJOR * 10000 + CAIF_VERSION_MINOR * 100 + CAIF_VERSION_PATCH)

/** Lets an enum hold the values of later releases in C++, as it does in C. */
#ifdef __cplusplus
#define CAIF_ENUM_BASE : unsigned int
#else
#define CAIF_ENUM_BASE
#endif

/** Marks a function that the library exports. */
#define CAIF_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/** The result of a call. The values are permanent. */
typedef enum caif_status CAIF_ENUM_BASE {
    CAIF_OK = 0,               /**< Success. */
    CAIF_ERROR_ARGUMENT = 1,   /**< A NULL or otherwise unusable argument. */
    CAIF_ERROR_MEMORY = 2,     /**< Out of memory. The module is still valid. */
    CAIF_ERROR_OPTION = 3,     /**< An unknown option or a bad value. */
    CAIF_ERROR_INVALID_IR = 4, /**< The module does not pass LLVM's verifier. */
    CAIF_ERROR_VERSION = 5,    /**< The loaded LLVM is not the one libcaif was built for. */
    CAIF_ERROR_STATE = 6,      /**< The call does not fit what the handle has done so far. */
    CAIF_ERROR_REFUSED = 8,    /**< The edit would not be legal. Nothing has changed. */
    /** The set of rules is unknown or unreadable, or its text has a mistake. */
    CAIF_ERROR_INVALID_RULES = 9,
    /** The input is not text, or is not RISC-V assembly. */
    CAIF_ERROR_INVALID_ASSEMBLY = 10,
    /** The text is not a profile, or is a damaged one. */
    CAIF_ERROR_INVALID_PROFILE = 11,
    /** The text is not a model of name hints or a training file, or is a damaged one. */
    CAIF_ERROR_INVALID_HINTS = 12,
    /** The text is not a table of components. */
    CAIF_ERROR_INVALID_COMPONENTS = 13,
} caif_status;

#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
_Static_assert(sizeof(caif_status) == 4, "libcaif needs 32-bit enums; drop -fshort-enums");
#endif

/**
 * Describes a status in a few words, for failures that leave no handle to ask.
 * @param status Any value.
 * @return A static string.
 */
CAIF_API const char *caif_status_text(caif_status status);

/**
 * Tells the library's version.
 * @return A static string such as "1.2.3".
 */
CAIF_API const char *caif_version(void);

/**
 * Tells the library's version, which may be later than that of the headers.
 * @return A number in the form of ::CAIF_VERSION_NUMBER.
 */
CAIF_API uint32_t caif_version_number(void);

#ifdef __cplusplus
}
#endif

#endif
