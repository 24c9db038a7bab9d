/* Executables: load, look up symbols, and run briefly, cut off from the host's files and streams.
 */
#include "target.h"

#include <fcntl.h>
#include <fusesim/fusesim.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_INSTRUCTIONS = 2000
};

static fusesim_guest *create_guest(int null_device)
{
    fusesim_config *config;
    fusesim_guest *guest;
    REQUIRE(fusesim_config_create(&config) == FUSESIM_OK);
    REQUIRE(fusesim_config_set(config, "guest_memory_bytes", "32M") == FUSESIM_OK);
    REQUIRE(fusesim_guest_create(config, &guest) == FUSESIM_OK);
    fusesim_config_destroy(config);

    REQUIRE(fusesim_guest_clear_folders(guest) == FUSESIM_OK);
    REQUIRE(fusesim_guest_set_sysroot(guest, NULL) == FUSESIM_OK);
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        REQUIRE(fusesim_guest_set_stream(guest, stream, null_device) == FUSESIM_OK);
    }
    return guest;
}

static void look_up(fusesim_guest *guest, const char *name)
{
    fusesim_symbol symbol = {.size = sizeof symbol};
    REQUIRE(fusesim_guest_symbol_named(guest, name, &symbol) == FUSESIM_OK);
    REQUIRE(!symbol.name || strcmp(symbol.name, name) == 0);

    uint64_t address = symbol.address;
    REQUIRE(fusesim_guest_symbol_at(guest, address, &symbol) == FUSESIM_OK);
    REQUIRE(!symbol.name || address - symbol.address < symbol.size_bytes);
}

static void run(fusesim_guest *guest)
{
    (void)ACCEPTS(fusesim_guest_run(guest, NULL, 0, MOST_INSTRUCTIONS), fusesim_guest_error(guest));

    fusesim_guest_result result = {.size = sizeof result};
    REQUIRE(fusesim_guest_get_result(guest, &result) == FUSESIM_OK);
    REQUIRE(result.instructions <= MOST_INSTRUCTIONS);
    REQUIRE(result.state == FUSESIM_GUEST_RUNNING || result.state == FUSESIM_GUEST_EXITED ||
            *result.cause);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    int null_device = open("/dev/null", O_RDWR | O_CLOEXEC);
    fusesim_guest *guest = create_guest(null_device);
    const char *path = as_file(data, size_bytes);
    if (ACCEPTS(fusesim_guest_load(guest, path, NULL, NULL), fusesim_guest_error(guest))) {
        look_up(guest, "_start");
        look_up(guest, "finish");
        run(guest);
    }

    fusesim_guest_destroy(guest);
    close(null_device);
    return 0;
}
