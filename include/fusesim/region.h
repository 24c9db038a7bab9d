/**
 * @file
 * Measuring a part of a run: a region of interest, and samples of it.
 *
 * A core with a region skips what lies outside, but for a warm-up. Its statistics, events, profile
 * and pipeline log cover only what it measures. Until it has measured something,
 * fusesim_core_statistic() fails with ::FUSESIM_ERROR_STATE and says why.
 */
#ifndef FUSESIM_REGION_H
#define FUSESIM_REGION_H

#include <fusesim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A warm-up that skips nothing, so that the region meets the state that a full run leaves. */
#define FUSESIM_WARMUP_ALL UINT64_MAX

/** What a visit to a region is. The values are permanent. */
typedef enum fusesim_scope FUSESIM_ENUM_BASE {
    FUSESIM_SCOPE_RUN = 0,      /**< The whole run is one visit. */
    FUSESIM_SCOPE_FUNCTION = 1, /**< An outermost call of a function, with all that it calls. */
    FUSESIM_SCOPE_MARKERS = 2,  /**< What lies between the two markers of marker.h. */
} fusesim_scope;

/**
 * What to measure. The scope finds visits, the next two fields choose among them, the next two
 * choose among their instructions, and that is the region. All zeros measure everything.
 *
 * Under sampling, the caches follow the instructions that are skipped.
 * A functional core ignores warm-up and sampling, and counts the whole region.
 */
typedef struct fusesim_region {
    size_t size;                /**< Set by the caller to `sizeof(fusesim_region)`. */
    fusesim_scope scope;        /**< What a visit is. */
    uint64_t function_address;  /**< The first instruction, for ::FUSESIM_SCOPE_FUNCTION. */
    uint64_t skip_visits;       /**< Visits to leave out first. */
    uint64_t most_visits;       /**< Visits to take after those; 0 for all. */
    uint64_t skip_instructions; /**< Instructions of the chosen visits to leave out first. */
    uint64_t most_instructions; /**< Instructions to take after those; 0 for all. */
    /**
     * Instructions to time without counting them, before each visit and each sample; or
     * ::FUSESIM_WARMUP_ALL. Under a function or markers each takes 32 bytes of memory.
     */
    uint64_t warmup_instructions;
    uint64_t sample_period;       /**< The region's instructions per sample; 0 measures all. */
    uint64_t sample_instructions; /**< The length of a sample, from 1 to the period. */
    uint64_t sample_seed;         /**< Decides where in its period each sample lies. */
} fusesim_region;

/** How much of a run a core has measured so far. */
typedef struct fusesim_coverage {
    size_t size;                    /**< Set by the caller to `sizeof(fusesim_coverage)`. */
    uint64_t seen_instructions;     /**< All that the core was given. */
    uint64_t visits;                /**< Visits that have begun, chosen or not, until it is over. */
    uint64_t region_instructions;   /**< Those in the region; 0 if it has not been reached. */
    uint64_t measured_instructions; /**< Those of the region that were measured and committed. */
    uint64_t measured_cycles;       /**< What they took, without scaling; 0 when functional. */
    uint64_t timed_instructions;    /**< All that entered the pipeline, warm-up included. */
    uint64_t samples;               /**< Samples taken; 0 without sampling. */
    /**
     * Half the width of the 95% confidence interval around the statistic `cycles`: 0 without
     * sampling, and infinite with fewer than two samples. It leaves out the bias of a warm-up that
     * is too short, and cannot know of rare events that every sample missed.
     */
    double cycles_error;
    bool is_estimate; /**< Whether the statistics, except `instructions`, are scaled samples. */
    bool is_over;     /**< Nothing more will be measured, so the caller may stop the run. */
} fusesim_coverage;

/**
 * Chooses what a core measures. Call it before the core's first instruction.
 * @param core A handle.
 * @param region It is copied. The guest's symbol lookup gives the address of a function's name.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_PARAMETER if the fields do not fit together;
 *         ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_STATE or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_core_set_region(fusesim_core *core,
                                                   const fusesim_region *region);

/**
 * Tells how much a core has measured, with or without a region.
 * @param core A handle.
 * @param[in,out] coverage A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_core_get_coverage(fusesim_core *core,
                                                     fusesim_coverage *coverage);

#ifdef __cplusplus
}
#endif

#endif
