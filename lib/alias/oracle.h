/* Questions to the caller's oracle, which may be NULL. Without an answer, anything may happen. */
#ifndef ALIAS_ORACLE_H
#define ALIAS_ORACLE_H

#include "alias/location.h"
#include "caif/oracle.h"

caif_alias_result oracle_alias(const caif_oracle *oracle, const struct location *first,
                               const struct location *second);

/* Whether two locations are apart in any two iterations. */
bool oracle_separates(const caif_oracle *oracle, const struct location *first,
                      const struct location *second);

caif_mod_ref oracle_mod_ref(const caif_oracle *oracle, LLVMValueRef call,
                            const struct location *location);

#endif
