/**
 * @file
 * A RISC-V Linux program, executed for the cores that time it.
 *
 * Create a guest, connect its streams if the host's own will not do, load a program, and run it.
 * Its clock and its random numbers are the same in every run.
 *
 * A guest reaches only its standard streams, the sysroot and its own executable (both read-only),
 * a private `/tmp`, and its folders: by default, the host's current one.
 */
#ifndef FUSESIM_GUEST_H
#define FUSESIM_GUEST_H

#include <fusesim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One process. */
typedef struct fusesim_guest fusesim_guest;

/** Where a guest stands. The values are permanent. */
typedef enum fusesim_guest_state FUSESIM_ENUM_BASE {
    FUSESIM_GUEST_RUNNING = 0, /**< It has more to do. */
    FUSESIM_GUEST_EXITED = 1,  /**< It ended by itself. */
    FUSESIM_GUEST_KILLED = 2,  /**< A fault or a signal ended it. */
    FUSESIM_GUEST_REFUSED = 3, /**< It needs what is not simulated, or more host memory. */
    FUSESIM_GUEST_LIMITED = 4, /**< It reached `guest_instructions` or `guest_memory_bytes`. */
} fusesim_guest_state;

/** What a guest may do in a folder. The values are permanent. */
typedef enum fusesim_access FUSESIM_ENUM_BASE {
    FUSESIM_ACCESS_READ = 0,       /**< Read and list. */
    FUSESIM_ACCESS_READ_WRITE = 1, /**< Also write, create, rename and remove. */
} fusesim_access;

/** A function, or a label in code. */
typedef struct fusesim_symbol {
    size_t size;         /**< Set by the caller to `sizeof(fusesim_symbol)`. */
    const char *name;    /**< NULL if there is no such symbol. It lasts as long as the guest. */
    uint64_t address;    /**< Of its first instruction, where the guest has loaded it. */
    uint64_t size_bytes; /**< How much code it covers. */
} fusesim_symbol;

/** What has become of a guest so far. */
typedef struct fusesim_guest_result {
    size_t size;               /**< Set by the caller to `sizeof(fusesim_guest_result)`. */
    fusesim_guest_state state; /**< Where it stands. */
    int exit_code;             /**< As a shell sees it: its own, or 128 plus the signal. */
    int signal_number;         /**< What killed it; `SIGKILL` at a limit; or 0. */
    uint64_t instructions;     /**< Executed so far. */
    const char *cause; /**< What killed or stopped it, with PC and symbol; else empty. It lasts as
                          long as the guest. */
} fusesim_guest_result;

/**
 * Receives a warning, such as of a system call that is not simulated.
 * @param context As given with the handler.
 * @param message Valid during the call.
 */
typedef void fusesim_warning_handler(void *context, const char *message);

/**
 * Is asked before each read or write that the host does for the guest, and again whenever a signal
 * interrupts one that blocks. It lets a host share a terminal with its guest, and obey Ctrl-C.
 * @param context As given with the handler.
 * @param descriptor The host's descriptor.
 * @param is_write Whether the guest writes to it.
 * @return Whether to go on. If not, the guest is killed as if by `SIGINT`.
 */
typedef bool fusesim_transfer_handler(void *context, int descriptor, bool is_write);

/**
 * Creates a guest without a program. Its standard streams are the host's.
 * @param config Its limits.
 * @param[out] guest Receives the handle, which the caller owns; NULL on failure.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_guest_create(const fusesim_config *config,
                                                fusesim_guest **guest);

/**
 * Frees a guest and closes the files that it opened.
 * @param guest A handle, or NULL.
 */
FUSESIM_API void fusesim_guest_destroy(fusesim_guest *guest);

/**
 * Tells why the last call on this handle failed.
 * @param guest A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
FUSESIM_API const char *fusesim_guest_error(const fusesim_guest *guest);

/**
 * Connects one of the guest's standard streams. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @param stream 0, 1 or 2.
 * @param descriptor A file descriptor, which stays the caller's and must outlive the guest.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_set_stream(fusesim_guest *guest, int stream,
                                                    int descriptor);

/**
 * Chooses who hears warnings; by default nobody does. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @param handler A function, or NULL.
 * @param context Passed to it.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_set_warning_handler(fusesim_guest *guest,
                                                             fusesim_warning_handler *handler,
                                                             void *context);

/**
 * Chooses who is asked about transfers; by default nobody is. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @param handler A function, or NULL.
 * @param context Passed to it.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_set_transfer_handler(fusesim_guest *guest,
                                                              fusesim_transfer_handler *handler,
                                                              void *context);

/**
 * Chooses where a dynamically linked program finds its interpreter and libraries. By default it is
 * the cross toolchain's sysroot. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @param path A folder, whose contents the guest sees under `/`; or NULL for no sysroot.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_IO if it is not a folder, ::FUSESIM_ERROR_MEMORY,
 *         ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_set_sysroot(fusesim_guest *guest, const char *path);

/**
 * Lets the guest reach a folder and all below it, under the path that it has on the host. The first
 * call replaces the default, which is the current folder. Where folders nest, the innermost one
 * decides the access. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @param path A folder.
 * @param access What the guest may do there.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_IO if it is not a folder, ::FUSESIM_ERROR_MEMORY,
 *         ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_add_folder(fusesim_guest *guest, const char *path,
                                                    fusesim_access access);

/**
 * Takes away all folders, the default one too. Call it before fusesim_guest_load().
 * @param guest A handle.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_clear_folders(fusesim_guest *guest);

/**
 * Loads a program, once.
 * @param guest A handle.
 * @param path An RV64 Linux executable.
 * @param arguments From `argv[0]` on, ending in NULL; or NULL for just `path`.
 * @param environment `NAME=VALUE` strings, ending in NULL; or NULL for none.
 * @return ::FUSESIM_OK, or the reason why the program cannot be loaded.
 */
FUSESIM_API fusesim_status fusesim_guest_load(fusesim_guest *guest, const char *path,
                                              const char *const *arguments,
                                              const char *const *environment);

/**
 * Executes instructions and feeds them to cores, until the guest stops or `most_instructions` have
 * run. It can be called again to go on; the cores' results do not depend on where it paused. When
 * the guest stops, the cores are finished.
 *
 * A fault or a limit is a result and not a failure: see fusesim_guest_get_result().
 * @param guest A handle with a program.
 * @param cores Each sees every instruction. NULL if there are none.
 * @param core_count How many.
 * @param most_instructions A bound for this call, or `UINT64_MAX`.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_UNSUPPORTED when the guest is refused;
 *         ::FUSESIM_ERROR_MEMORY, after which it cannot go on; ::FUSESIM_ERROR_ARGUMENT,
 *         ::FUSESIM_ERROR_STATE or a core's failure.
 */
FUSESIM_API fusesim_status fusesim_guest_run(fusesim_guest *guest, fusesim_core *const *cores,
                                             size_t core_count, uint64_t most_instructions);

/**
 * Tells what has become of a guest.
 * @param guest A handle with a program.
 * @param[in,out] result A structure whose `size` is set.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_get_result(fusesim_guest *guest,
                                                    fusesim_guest_result *result);

/**
 * Finds the code that holds an address: in the program, its interpreter, or a shared library that
 * it has mapped so far.
 * @param guest A handle with a program.
 * @param address Any address.
 * @param[in,out] symbol A structure whose `size` is set. Its name is NULL if there is none.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_symbol_at(fusesim_guest *guest, uint64_t address,
                                                   fusesim_symbol *symbol);

/**
 * Finds code by its name: first in the program, then in the files mapped so far, in their order.
 * @param guest A handle with a program.
 * @param name As the symbol table spells it; so mangled, for C++.
 * @param[in,out] symbol A structure whose `size` is set. Its name is NULL if there is none.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_guest_symbol_named(fusesim_guest *guest, const char *name,
                                                      fusesim_symbol *symbol);

#ifdef __cplusplus
}
#endif

#endif
