/**
 * @file
 * Timing for instructions that were executed elsewhere: by the caller, or by Spike.
 *
 * A trace is one hart's RV64 instructions in the order in which they committed. It needs no branch
 * outcomes, because each is the next PC. If the PC jumps after any other instruction, that is a
 * trap, and costs as much as a misprediction. Privileged instructions such as `mret`, `wfi` and
 * `sfence.vma` are timed as fences. The results do not depend on how a trace is cut into calls.
 */
#ifndef FUSESIM_TRACE_H
#define FUSESIM_TRACE_H

#include <fusesim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A stream of instructions, and the cores that it feeds. */
typedef struct fusesim_trace fusesim_trace;

/**
 * Creates a trace.
 * @param cores Each sees every instruction. The list is copied; the cores stay the caller's and
 *              must last as long as the trace is fed.
 * @param core_count How many; at least one.
 * @param[out] trace Receives the handle, which the caller owns; NULL on failure.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_trace_create(fusesim_core *const *cores, size_t core_count,
                                                fusesim_trace **trace);

/**
 * Frees a trace, but not its cores.
 * @param trace A handle, or NULL.
 */
FUSESIM_API void fusesim_trace_destroy(fusesim_trace *trace);

/**
 * Tells why the last call on this handle failed.
 * @param trace A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
FUSESIM_API const char *fusesim_trace_error(const fusesim_trace *trace);

/**
 * Feeds one executed instruction to the cores. One that is refused changes nothing.
 * @param trace A handle.
 * @param pc Its address, which is even.
 * @param encoding Its bits. The upper half is ignored if it is compressed.
 * @param address The address of its data; ignored unless it is a load, a store, an atomic or a
 *                prefetch. For a prefetch, 0 says that its page is unmapped: it fetches nothing.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_UNSUPPORTED for an encoding that is illegal or is not
 *         simulated; ::FUSESIM_ERROR_ARGUMENT or a core's failure.
 */
FUSESIM_API fusesim_status fusesim_trace_push(fusesim_trace *trace, uint64_t pc, uint32_t encoding,
                                              uint64_t address);

/**
 * Does what fusesim_trace_push() does for each element of three arrays, and is faster. It stops at
 * the first instruction that is refused; fusesim_trace_instructions() tells how far it came.
 * @param trace A handle.
 * @param pcs The instructions' addresses.
 * @param encodings Their bits.
 * @param addresses The addresses of their data.
 * @param count The length of each array.
 * @return As fusesim_trace_push().
 */
FUSESIM_API fusesim_status fusesim_trace_push_batch(fusesim_trace *trace, const uint64_t *pcs,
                                                    const uint32_t *encodings,
                                                    const uint64_t *addresses, size_t count);

/**
 * Feeds the cores the next piece of the output of `spike --log-commits`. A piece may end anywhere,
 * so a log can stream from a file, a pipe or a decompressor in constant memory. Text that is not a
 * commit is skipped. After an error, whose message gives the line, the log cannot go on.
 * @param trace A handle.
 * @param text The bytes, which need no terminator and are not kept.
 * @param text_bytes How many.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_FORMAT for a damaged commit; ::FUSESIM_ERROR_UNSUPPORTED
 *         for a second hart, RV32 or an instruction that is not simulated;
 *         ::FUSESIM_ERROR_ARGUMENT or a core's failure.
 */
FUSESIM_API fusesim_status fusesim_trace_push_spike(fusesim_trace *trace, const char *text,
                                                    size_t text_bytes);

/**
 * Feeds the cores a whole commit log, and then calls fusesim_trace_finish().
 * @param trace A handle.
 * @param descriptor An open file or pipe, which is read to its end and stays the caller's.
 * @return As fusesim_trace_push_spike() and fusesim_trace_finish(), or ::FUSESIM_ERROR_IO.
 */
FUSESIM_API fusesim_status fusesim_trace_read_spike(fusesim_trace *trace, int descriptor);

/**
 * Ends the commit log, if there was one, and finishes the cores, so that their statistics cover
 * every instruction. More instructions, or another log, may follow.
 * @param trace A handle.
 * @return ::FUSESIM_OK; as fusesim_trace_push_spike() for the log's last line;
 *         ::FUSESIM_ERROR_FORMAT for a log without any commit.
 */
FUSESIM_API fusesim_status fusesim_trace_finish(fusesim_trace *trace);

/**
 * Tells how many instructions the cores have been fed.
 * @param trace A handle.
 * @return The count; 0 for NULL.
 */
FUSESIM_API uint64_t fusesim_trace_instructions(const fusesim_trace *trace);

#ifdef __cplusplus
}
#endif

#endif
