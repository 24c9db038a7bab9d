/* Runs guest/loader.c in libfusesim, with the JIT's code as its standard input. */
#include "device.h"

#include "../fail.h"
#include "../simulation.h"

void run_on_device(const char *loader, const void *code, size_t code_bytes)
{
    FILE *file = tmpfile();
    if (!file || fwrite(code, 1, code_bytes, file) != code_bytes || fseek(file, 0, SEEK_SET) != 0) {
        fail("cannot write the code to a temporary file");
    }

    fusesim_config *config = create_config("gracemont");
    fusesim_guest *guest = load_guest(config, loader, fileno(file));
    fusesim_core *core = create_core(config, guest, "kernel");
    run_to_end(guest, &core, 1);

    double pairs = statistic(core, "pairs.sbr_contiguous") + statistic(core, "pairs.sbr_64b");
    printf("%.0f pairs fused, %.0f cycles\n", pairs, statistic(core, "cycles"));

    fusesim_core_destroy(core);
    fusesim_guest_destroy(guest);
    fusesim_config_destroy(config);
    fclose(file);
}
