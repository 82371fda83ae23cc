// Identities for findings that outlast edits elsewhere in the file.
#include "report/fingerprint.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "support/utf8.h"

// Braces count as blank because formatters add and remove them.
static Text squeeze(Arena *arena, SourceFile *source, Span span)
{
    const TokenList *comments = &source_tokens(arena, source)->comments;
    size_t next = tokens_count_before(comments, span.bytes);
    next -= next > 0;
    Text text = {.arena = arena};
    for (const char *at = span.bytes; at < span.bytes + span.length; at++) {
        while (next < comments->count && comments->items[next].text + comments->items[next].length <= at)
            next++;
        bool is_comment = next < comments->count && comments->items[next].text <= at;
        if (!is_comment && !isspace((unsigned char)*at) && !strchr("{}\\", *at))
            text_append_bytes(&text, at, 1);
    }
    return text;
}

static const char *code_at(Report *report, Location location)
{
    enum { LONGEST = 160 };
    if (!location.path)
        return "";
    SourceFile *source = sources_get(&report->sources, location.path);
    Text text = squeeze(report->arena, source, source_span(source, location));
    size_t length = text.length < LONGEST ? text.length : LONGEST;
    return utf8_repair(report->arena, text_copy_bytes(report->arena, text_string(&text), length));
}

static unsigned short_hash(const char *bytes, size_t length)
{
    return (uint16_t)XXH3_64bits(bytes, length);
}

static const char *context_of(Report *report, Location location)
{
    enum { LINES = 40, CHARACTERS = 48 };
    SourceFile *source = sources_get(&report->sources, location.path);
    Span code = source_span(source, location);
    const char *first = source_line(source, location.line > LINES ? location.line - LINES : 1).bytes;
    const char *end = code.bytes + code.length, *last = source_line(source, location.line + LINES).bytes;
    Text before = squeeze(report->arena, source, (Span){first, (size_t)(code.bytes - first)});
    Text after = squeeze(report->arena, source, (Span){end, last > end ? (size_t)(last - end) : 0});
    size_t skipped = before.length > CHARACTERS ? before.length - CHARACTERS : 0;
    return text_format(
        report->arena, "%04x-%04x", short_hash(text_string(&before) + skipped, before.length - skipped),
        short_hash(text_string(&after), after.length < CHARACTERS ? after.length : CHARACTERS));
}

int signature_likeness(const Signature *left, const Signature *right)
{
    size_t length = strcspn(left->context, "-");
    return (strncmp(left->context, right->context, length + 1) == 0) +
           text_equal(strchr(left->context, '-'), strchr(right->context, '-'));
}

Signature signature_of(Report *report, const Finding *finding)
{
    Signature signature = {
        .path = utf8_repair(report->arena, report_repository_path(report, finding->location.path)),
        .rule = finding->rule,
        .function = utf8_repair(report->arena, finding->function ? finding->function : ""),
        .code = code_at(report, finding->location),
        .cause = "",
        .context = context_of(report, finding->location),
    };
    const Remark *cause = finding_cause(finding);
    if (cause)
        signature.cause = code_at(report, cause->location);
    return signature;
}

bool signature_may_occur(Report *report, const Signature *signature, const char *path)
{
    SourceFile *source = sources_get(&report->sources, path);
    if (!source->squeezed) {
        Text text = squeeze(report->arena, source, (Span){source->text, source->size});
        source->squeezed = utf8_repair(report->arena, text_string(&text));
    }
    return strstr(source->squeezed, signature->code) != NULL;
}

const char *name_at(Report *report, Location location)
{
    Span span = source_span(sources_get(&report->sources, location.path), location);
    size_t length = 0;
    while (length < span.length && (isalnum((unsigned char)span.bytes[length]) || span.bytes[length] == '_'))
        length++;
    return text_copy_bytes(report->arena, span.bytes, length);
}

const char *signature_key(Arena *arena, const Signature *signature)
{
    return text_format(arena, "%s\n%s\n%s\n%s\n%s", signature->path, signature->rule, signature->function,
                       signature->code, signature->cause);
}

// The hash, a colon, and how often it has come up.
static const char *count_hash(Arena *arena, Map *counts, uint64_t hash)
{
    void **count = map_slot(arena, counts, &hash, sizeof hash);
    if (!*count)
        *count = ARENA_NEW(arena, size_t);
    return text_format(arena, "%" PRIx64 ":%zu", hash, ++*(size_t *)*count);
}

void fingerprint_results(Report *report)
{
    Map counts = {0};
    FOR_EACH (result, report->results) {
        uint64_t hash = result->fingerprint ? strtoull(result->fingerprint, NULL, 16) : 0;
        if (!hash) {
            Signature signature = signature_of(report, &result->finding);
            const char *key = signature_key(report->arena, &signature);
            hash = XXH3_64bits(key, strlen(key));
        }
        result->fingerprint = count_hash(report->arena, &counts, hash);
    }
}

// GitHub folds the 100 UTF-16 units from the start of the line, blanks left out and each ending as LF.
// Past the end of the file come one 65535 and then zeros.
static uint64_t hash_from_line(const SourceFile *source, size_t at)
{
    enum { WINDOW = 100, FACTOR = 37, END_OF_FILE = 0xFFFF };
    uint32_t units[WINDOW + 1] = {0};
    size_t count = 0;
    while (count < WINDOW && at < source->size) {
        uint32_t character = 0;
        at += utf8_read(source->text + at, source->size - at, &character);
        if (character == '\r') {
            at += at < source->size && source->text[at] == '\n';
            units[count++] = '\n';
        } else if (character > 0xFFFF) {
            units[count++] = 0xD800 + ((character - 0x10000) >> 10);
            units[count++] = 0xDC00 + (character & 0x3FF);
        } else if (character != ' ' && character != '\t') {
            units[count++] = character;
        }
    }
    if (count < WINDOW)
        units[count] = END_OF_FILE;
    uint64_t hash = 0;
    for (size_t i = 0; i < WINDOW; i++)
        hash = hash * FACTOR + units[i];
    return hash;
}

const char *fingerprint_line(SourceFiles *sources, const char *path, unsigned line)
{
    SourceFile *source = sources_get(sources, path);
    if (!source->line_hashes.count) {
        Map counts = {0};
        FOR_EACH (start, source->line_starts)
            VECTOR_PUSH(sources->arena, source->line_hashes,
                        count_hash(sources->arena, &counts, hash_from_line(source, *start)));
    }
    return line && line <= source->line_hashes.count ? source->line_hashes.items[line - 1]
                                                     : VECTOR_LAST(source->line_hashes);
}
