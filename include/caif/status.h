/**
 * @file
 * Status codes and the version of libcaif.
 *
 * These rules hold for the whole library:
 * - A handle comes from its `_create` function and goes to its `_destroy`, which accepts NULL.
 * - A function that can fail returns a ::caif_status. The message stays on the handle, where its
 *   `_error` function finds it, until that handle's next failure.
 * - Modules and contexts are borrowed, and must outlive the handles that work on them.
 * - A handle serves one thread at a time. Handles on separate LLVM contexts are independent.
 * - A structure starts with `size`, which the caller sets to its `sizeof`.
 */
#ifndef CAIF_STATUS_H
#define CAIF_STATUS_H

/** Marks a function that the library exports. */
#define CAIF_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/** The result of a call. The values are permanent. */
typedef enum caif_status {
    CAIF_OK = 0,               /**< Success. */
    CAIF_ERROR_ARGUMENT = 1,   /**< A NULL or otherwise unusable argument. */
    CAIF_ERROR_MEMORY = 2,     /**< Out of memory. The module is still valid. */
    CAIF_ERROR_OPTION = 3,     /**< An unknown option or a bad value. */
    CAIF_ERROR_INVALID_IR = 4, /**< The module does not pass LLVM's verifier. */
    CAIF_ERROR_VERSION = 5,    /**< The loaded LLVM is not the one libcaif was built for. */
    CAIF_ERROR_STATE = 6,      /**< The call does not fit what the handle has done so far. */
    CAIF_ERROR_REFUSED = 8,    /**< The edit would not be legal. Nothing has changed. */
    /** The input is not text, or is not RISC-V assembly. */
    CAIF_ERROR_INVALID_ASSEMBLY = 10,
    /** The text is not a profile, or is a damaged one. */
    CAIF_ERROR_INVALID_PROFILE = 11,
    /** The text is not a model of name hints or a training file, or is a damaged one. */
    CAIF_ERROR_INVALID_HINTS = 12,
    /** The text is not a table of components. */
    CAIF_ERROR_INVALID_COMPONENTS = 13,
} caif_status;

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

#ifdef __cplusplus
}
#endif

#endif
