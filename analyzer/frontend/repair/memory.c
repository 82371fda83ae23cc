// Stores a file's repairs in the cache, with what must still hold for them to be the right ones.
#include "frontend/repair/repair.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "frontend/cache_entry.h"

typedef VECTOR(uint64_t) Hashes;

static int compare_hashes(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

// Neither order nor repetition counts.
static const char *hash_of_set(Arena *arena, Hashes hashes)
{
    if (!hashes.count)
        return "";
    qsort(hashes.items, hashes.count, sizeof *hashes.items, compare_hashes);
    size_t count = 1;
    for (size_t i = 1; i < hashes.count; i++)
        if (hashes.items[i] != hashes.items[count - 1])
            hashes.items[count++] = hashes.items[i];
    return cache_hash(arena, hashes.items, count * sizeof *hashes.items);
}

const char *repair_errors_key(Arena *arena, const Diagnostics *errors)
{
    Hashes hashes = {0};
    FOR_EACH (error, *errors)
        VECTOR_PUSH(arena, hashes, XXH3_64bits(error->message, strlen(error->message)));
    return hash_of_set(arena, hashes);
}

// A guess rests on the statements that use the name, so an edit to any other leaves it standing.
static void hash_uses(Repair *repair, Hashes *hashes, const char *name)
{
    enum { REACH = 32 };
    TokenPointers uses = usage_of(&repair->usage, name);
    FOR_EACH (use, uses) {
        const Token *at = *use;
        while (*use - at < REACH && at[-1].kind != TOKEN_END && !token_is_any(at - 1, "; { }"))
            at--;
        uint64_t hash = 0;
        for (; at->kind != TOKEN_END && at - *use < REACH && !token_is_any(at, "; }"); at++) {
            hash = XXH3_64bits_withSeed(at->text, at->kind == TOKEN_NUMBER ? 0 : at->length, hash);
            if (token_is(at, "{"))
                break;
        }
        VECTOR_PUSH(repair->arena, *hashes, hash);
    }
}

static const char *uses_key(Repair *repair)
{
    Hashes hashes = {0};
    FOR_EACH (entry, repair->inventions.list) {
        const Invention *invention = *entry;
        hash_uses(repair, &hashes, invention->name);
        TokenPointers uses = inventions_uses(&repair->usage, invention->scope, invention->name);
        if (invention->kind == INVENTED_TYPE && usage_needs_class(&repair->usage, &uses))
            VECTOR_PUSH(repair->arena, hashes, XXH3_64bits(invention->name, strlen(invention->name)));
    }
    FOR_EACH (name, repair->inventions.shared_objects)
        hash_uses(repair, &hashes, *name);
    return hash_of_set(repair->arena, hashes);
}

static void describe_invention(Record *record, Invention *invention)
{
    record_string(record, &invention->scope);
    record_string(record, &invention->name);
    RECORD_MEMBER(record, invention->kind, INVENTED_BLOCK_MACRO);
    RECORD_MEMBER(record, invention->is_opaque, 1);
    RECORD_MEMBER(record, invention->is_pointer, 1);
    RECORD_MEMBER(record, invention->is_constexpr, 1);
    RECORD_MEMBER(record, invention->is_label, 1);
    RECORD_MEMBER(record, invention->is_flag, 1);
    RECORD_MEMBER(record, invention->is_doubtful, 1);
    RECORD_MEMBER(record, invention->has_template_arguments, 1);
    RECORD_MEMBER(record, invention->dropped_arguments, UINT64_MAX);
    record_optional_string(record, &invention->text);
}

static void describe(Record *record, Repair *repair, const char **uses, const char **errors)
{
    Inventions *inventions = &repair->inventions;
    record_string(record, uses);
    record_string(record, errors);
    RECORD_MEMBER(record, repair->round_count, UINT8_MAX);
    RECORD_MEMBER(record, repair->skims, 1);
    RECORD_MEMBER(record, inventions->has_base_class, 1);
    record_strings(record, &inventions->standard_headers);
    record_strings(record, &inventions->shared_objects);
    record_strings(record, &inventions->broken_launches);
    uint64_t count = record_number(record, inventions->list.count, UINT16_MAX);
    for (uint64_t i = 0; i < count && !record->is_damaged; i++) {
        Invention invention = record->is_reading ? (Invention){0} : *inventions->list.items[i];
        describe_invention(record, &invention);
        if (record->is_reading && !record->is_damaged)
            inventions_add(repair->arena, inventions, invention);
    }
}

void repair_remember(Repair *repair, const char *path, const Diagnostics *errors)
{
    const char *uses = uses_key(repair), *errors_key = repair_errors_key(repair->arena, errors);
    Record writer = record_writer(repair->arena);
    describe(&writer, repair, &uses, &errors_key);
    cache_entry_write(repair->arena, path, &writer);
}

void repair_forget(Repair *repair)
{
    repair->inventions = (Inventions){0};
    repair->round_count = 0;
    repair->skims = false;
}

bool repair_recall(Repair *repair, const char *path, const char **errors_key)
{
    Record reader;
    if (!cache_entry_read(repair->arena, path, &reader))
        return false;
    const char *uses = NULL;
    describe(&reader, repair, &uses, errors_key);
    if (!reader.is_damaged && text_equal(uses, uses_key(repair)))
        return true;
    repair_forget(repair);
    return false;
}
