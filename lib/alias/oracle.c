#include "alias/oracle.h"

#include "support/sized.h"

/* The functions that an older caller's structure lacks are NULL, as are all without an oracle. */
static caif_oracle functions_of(const caif_oracle *oracle)
{
    caif_oracle known;
    return oracle && sized_read(&known, sizeof known, oracle) ? known : (caif_oracle){0};
}

static caif_location publish(const struct location *location)
{
    return (caif_location){sizeof(caif_location), location->pointer, location->size_bytes,
                           location->instruction};
}

static caif_alias_result ask(caif_alias_callback *callback, void *context,
                             const struct location *first, const struct location *second)
{
    caif_location left = publish(first);
    caif_location right = publish(second);
    caif_alias_result result = callback ? callback(context, &left, &right) : CAIF_ALIAS_MAY;
    return (unsigned)result <= CAIF_ALIAS_MUST ? result : CAIF_ALIAS_MAY;
}

caif_alias_result oracle_alias(const caif_oracle *oracle, const struct location *first,
                               const struct location *second)
{
    caif_oracle known = functions_of(oracle);
    caif_alias_result result = ask(known.alias, known.context, first, second);
    return result == CAIF_ALIAS_MAY && oracle_separates(oracle, first, second) ? CAIF_ALIAS_NO
                                                                               : result;
}

bool oracle_separates(const caif_oracle *oracle, const struct location *first,
                      const struct location *second)
{
    caif_oracle known = functions_of(oracle);
    return ask(known.alias_across_iterations, known.context, first, second) == CAIF_ALIAS_NO;
}

caif_mod_ref oracle_mod_ref(const caif_oracle *oracle, LLVMValueRef call,
                            const struct location *location)
{
    caif_oracle known = functions_of(oracle);
    if (!known.mod_ref) {
        return CAIF_MOD_REF_BOTH;
    }
    caif_location published = publish(location);
    caif_mod_ref effect = known.mod_ref(known.context, call, &published);
    return (unsigned)effect <= CAIF_MOD_REF_BOTH ? effect : CAIF_MOD_REF_BOTH;
}
