#include "alias/oracle.h"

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
    caif_alias_result result =
        oracle ? ask(oracle->alias, oracle->context, first, second) : CAIF_ALIAS_MAY;
    return result == CAIF_ALIAS_MAY && oracle_separates(oracle, first, second) ? CAIF_ALIAS_NO
                                                                               : result;
}

bool oracle_separates(const caif_oracle *oracle, const struct location *first,
                      const struct location *second)
{
    return oracle &&
           ask(oracle->alias_across_iterations, oracle->context, first, second) == CAIF_ALIAS_NO;
}

caif_mod_ref oracle_mod_ref(const caif_oracle *oracle, LLVMValueRef call,
                            const struct location *location)
{
    if (!oracle || !oracle->mod_ref) {
        return CAIF_MOD_REF_BOTH;
    }
    caif_location published = publish(location);
    caif_mod_ref effect = oracle->mod_ref(oracle->context, call, &published);
    return (unsigned)effect <= CAIF_MOD_REF_BOTH ? effect : CAIF_MOD_REF_BOTH;
}
