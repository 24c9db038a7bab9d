/* The cores that have names. */
#ifndef CONFIG_PRESETS_H
#define CONFIG_PRESETS_H

#include "config/settings.h"

struct preset;

extern const struct preset *const default_preset;

/* The preset called `name`; or NULL, with a message that suggests a similar name. */
const struct preset *preset_find(const char *name, struct diagnostic *error);

/* Sets every parameter that describes the core, and no other. */
void preset_apply(const struct preset *preset, struct settings *settings);

#endif
