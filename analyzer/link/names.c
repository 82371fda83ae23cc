// Hashes names as the tokens and as lowered code spell them.
#include "link/names.h"

#include <string.h>
#include <xxhash.h>

#include "support/text.h"

NameHash name_hash(const char *name, size_t length)
{
    NameHash hash = (NameHash)XXH3_64bits(name, length) & ~(NameHash)USE_IS_CALL;
    return hash ? hash : 2;
}

NameHash hash_of_owner(const char *name)
{
    const char *owner = NULL;
    for (const char *colons; (colons = strstr(name, "::")); name = colons + strlen("::"))
        owner = name;
    return owner ? name_hash(owner, (size_t)(name - owner) - strlen("::")) : 0;
}

NameHash hash_of_function(const char *name)
{
    const char *colon = strrchr(name, ':'), *last = colon ? colon + 1 : name;
    last += *last == '~';
    return colon && text_starts_with(last, "operator") ? hash_of_owner(name) : name_hash(last, strlen(last));
}
