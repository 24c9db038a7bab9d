#include "caif/assembly_options.h"

#include "common/message.h"
#include "common/scheduling.h"

bool assembly_options_apply(struct assembly_options *options, const char *command, int option,
                            const char *word)
{
    switch (option) {
    case 'o':
        options->output_path = optarg;
        return true;
    case OPTION_RULES:
        return pipeline_set(&options->pipeline, "rules", optarg);
    case OPTION_NO_VOLATILE:
        return pipeline_set(&options->pipeline, "no_volatile", "on");
    case OPTION_RESERVE:
        command_append(&options->reserved, optarg);
        return true;
    case OPTION_STANDARD_CALLS:
        options->facts |= CAIF_FACT_STANDARD_CONVENTION;
        return true;
    case OPTION_SET:
        return pipeline_assign(&options->pipeline, optarg);
    case OPTION_STATS:
        options->wants_stats = true;
        return true;
    default:
        return report_bad_option(command, option, word);
    }
}

static bool pass_promises(caif_assembly *assembly, const struct assembly_options *options)
{
    caif_status status = caif_assembly_vouch(assembly, NULL, options->facts);
    for (size_t index = 0; status == CAIF_OK && index < options->reserved.count; index++) {
        status = caif_assembly_reserve(assembly, options->reserved.words[index]);
    }
    return status == CAIF_OK || message_error("%s", caif_assembly_error(assembly));
}

caif_assembly *assembly_options_create(const struct assembly_options *options)
{
    caif_assembly *assembly = scheduling_create(options->pipeline.options);
    if (assembly && !pass_promises(assembly, options)) {
        caif_assembly_destroy(assembly);
        return NULL;
    }
    return assembly;
}

void assembly_options_destroy(struct assembly_options *options)
{
    pipeline_destroy(&options->pipeline);
    command_destroy(&options->reserved);
}
