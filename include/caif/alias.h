/**
 * @file
 * Alias and mod/ref queries.
 *
 * An answer relates two accesses of one function **within one loop iteration**: it takes each SSA
 * value to have the same run-time value in both. `a[i]` and `a[i + 1]` do not alias, although the
 * second is the first of the next iteration. Moving an access across iterations needs a dependence
 * test of its own.
 *
 * As in LLVM, "no" promises that the accesses may be reordered in a program free of undefined
 * behaviour. Two reads through `noalias` pointers get that answer even where they overlap.
 *
 * The first query that its function cannot settle has the whole module analysed, unless the option
 * `points_to` is off. Answers may then rest on every use of the module's internal symbols.
 *
 * That promise has LLVM's gap. A "no" that rests on `!tbaa` lets a load rise above a store, but a
 * store may reuse the memory of an earlier access for another type. To move a store, ask about
 * pointers and sizes, which carry no metadata, or use caif/hoist.h, which allows for this.
 */
#ifndef CAIF_ALIAS_H
#define CAIF_ALIAS_H

#include <llvm-c/Types.h>
#include <stdint.h>

#include <caif/options.h>
#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Answers queries about one module, and remembers what it learns. One thread at a time. */
typedef struct caif_alias caif_alias;

/** How two pieces of memory relate. The values are permanent. */
typedef enum caif_alias_result CAIF_ENUM_BASE {
    CAIF_ALIAS_MAY = 0,  /**< Nothing is proved, or they overlap in part. */
    CAIF_ALIAS_NO = 1,   /**< They are independent. */
    CAIF_ALIAS_MUST = 2, /**< They are exactly the same bytes. */
} caif_alias_result;

/** What an instruction may do to a piece of memory, as two bits. The values are permanent. */
typedef enum caif_mod_ref CAIF_ENUM_BASE {
    CAIF_MOD_REF_NONE = 0,  /**< Neither reads nor writes it. */
    CAIF_MOD_REF_READ = 1,  /**< May read it. */
    CAIF_MOD_REF_WRITE = 2, /**< May write it. */
    CAIF_MOD_REF_BOTH = 3,  /**< May read and write it. */
} caif_mod_ref;

/** What an answer rests on, in the order in which the analyses are asked. The values are permanent.
 */
typedef enum caif_analysis CAIF_ENUM_BASE {
    CAIF_ANALYSIS_NONE = 0,           /**< Nothing was proved. */
    CAIF_ANALYSIS_EFFECTS = 1,        /**< An opcode, a call's attributes, or a constant global. */
    CAIF_ANALYSIS_OFFSETS = 2,        /**< Sizes, and offsets from one base. */
    CAIF_ANALYSIS_OBJECTS = 3,        /**< Distinct variables and allocations. */
    CAIF_ANALYSIS_CAPTURES = 4,       /**< A local object whose address never escapes. */
    CAIF_ANALYSIS_NOALIAS = 5,        /**< A `noalias` parameter. */
    CAIF_ANALYSIS_SCOPES = 6,         /**< `!alias.scope` and `!noalias`. */
    CAIF_ANALYSIS_TYPES = 7,          /**< `!tbaa`. */
    CAIF_ANALYSIS_POINTS_TO = 8,      /**< The points-to sets of the whole module. */
    CAIF_ANALYSIS_FLOW_SENSITIVE = 9, /**< Their flow-sensitive refinement. */
    CAIF_ANALYSIS_SUMMARIES = 10,     /**< The mod/ref summaries of the called functions. */
    CAIF_ANALYSIS_ORACLE = 11,        /**< The caller's oracle (caif/oracle.h). */
} caif_analysis;

/** As a size: any bytes that a pointer can reach, before it as well as after. */
#define CAIF_SIZE_UNKNOWN UINT64_MAX

/**
 * Creates an alias analysis.
 * @param module Valid IR. It is borrowed, never changed, and must outlive the handle.
 * @param options Read during the call only; NULL for the defaults.
 * @param[out] alias The handle, which the caller destroys; NULL after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_alias_create(LLVMModuleRef module, const caif_options *options,
                                       caif_alias **alias);

/**
 * Destroys an alias analysis.
 * @param alias A handle or NULL.
 */
CAIF_API void caif_alias_destroy(caif_alias *alias);

/**
 * Tells why the last failed call failed.
 * @param alias A handle.
 * @return A string that the handle owns, good until its next failure; empty before the first.
 */
CAIF_API const char *caif_alias_error(const caif_alias *alias);

/**
 * Drops what the handle remembers. Call it after any change to the module, before the next query.
 * The module may then be analysed anew, so a caller that does this often turns `points_to` off.
 * @param alias A handle or NULL.
 */
CAIF_API void caif_alias_invalidate(caif_alias *alias);

/**
 * Relates the memory of two accesses, using their metadata too.
 * @param alias A handle.
 * @param first A `load`, `store`, `atomicrmw` or `cmpxchg` of the module.
 * @param second Another, in the same function.
 * @param[out] result The answer; ::CAIF_ALIAS_MAY after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_alias_query(caif_alias *alias, LLVMValueRef first, LLVMValueRef second,
                                      caif_alias_result *result);

/**
 * Relates the memory behind two pointers, on the premise that both are accessed.
 * @param alias A handle.
 * @param first A pointer: a constant, an argument or an instruction of the module.
 * @param first_bytes How much is accessed there, or ::CAIF_SIZE_UNKNOWN.
 * @param second Another pointer. Unless one is a constant, both belong to the same function.
 * @param second_bytes How much is accessed there, or ::CAIF_SIZE_UNKNOWN.
 * @param[out] result The answer; ::CAIF_ALIAS_MAY after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_alias_query_pointers(caif_alias *alias, LLVMValueRef first,
                                               uint64_t first_bytes, LLVMValueRef second,
                                               uint64_t second_bytes, caif_alias_result *result);

/**
 * Tells what an instruction, typically a call, may do to the memory of an access.
 *
 * Fences and atomic accesses count as reading and writing. "None" alone does not permit a move:
 * a call may also fail to return, or synchronize. caif_hoist_check() weighs those too.
 * @param alias A handle.
 * @param instruction Any instruction of the module.
 * @param access A `load`, `store`, `atomicrmw` or `cmpxchg` in the same function.
 * @param[out] result The answer; ::CAIF_MOD_REF_BOTH after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_alias_mod_ref(caif_alias *alias, LLVMValueRef instruction,
                                        LLVMValueRef access, caif_mod_ref *result);

/**
 * Tells which analysis gave the last answer. Where several took part, it is the last of them.
 * @param alias A handle.
 * @return ::CAIF_ANALYSIS_NONE after "may" or "both", after a failure, and before the first query.
 */
CAIF_API caif_analysis caif_alias_source(const caif_alias *alias);

/**
 * Names an analysis, as remarks do. Names are as permanent as the values.
 * @param analysis Any value.
 * @return A static string such as "points-to"; "unknown" for a value that is not an analysis.
 */
CAIF_API const char *caif_analysis_name(caif_analysis analysis);

#ifdef __cplusplus
}
#endif

#endif
