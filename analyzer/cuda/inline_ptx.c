// Reading inline PTX, and the table of its instructions.
#include "cuda/inline_ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum {
    MEETS = TRAIT_ARRIVES | TRAIT_WAITS,
    BARRIER = MEETS | TRAIT_ORDERS,
    ARRIVAL = TRAIT_ARRIVES | TRAIT_ORDERS,
    WAIT = TRAIT_WAITS | TRAIT_ORDERS,
};

// A row's scope is the instruction, and its names are the modifiers that it must have. The first row that has
// enough roles applies, or else the last. `bar` is `barrier` with `.aligned`.
// clang-format off
static const DeviceCall instructions[] = {
    {"barrier", "warp", MEANS_SYNC, SYNC_BARRIER, "m", BARRIER, WARP_SIZE},
    {"barrier", "cluster arrive relaxed", MEANS_SYNC, SYNC_BARRIER, "", TRAIT_ARRIVES, GROUP_CLUSTER},
    {"barrier", "cluster arrive", MEANS_SYNC, SYNC_BARRIER, "", ARRIVAL, GROUP_CLUSTER},
    {"barrier", "cluster wait", MEANS_SYNC, SYNC_BARRIER, "", WAIT, GROUP_CLUSTER},
    {"barrier", "arrive", MEANS_SYNC, SYNC_NAMED, "oc", ARRIVAL, 0},
    {"barrier", "red", MEANS_SYNC, SYNC_ALL, "dov", BARRIER, 0},
    {"barrier", "red", MEANS_SYNC, SYNC_NAMED, "docv", BARRIER, 0},
    {"barrier", "sync", MEANS_SYNC, SYNC_BARRIER, "o", BARRIER, 0},
    {"barrier", "sync", MEANS_SYNC, SYNC_NAMED, "oc", BARRIER, 0},
    {"mbarrier", "init", MEANS_SYNC, SYNC_MBARRIER_INIT, "oc", 0, 0},
    {"mbarrier", "inval", MEANS_SYNC, SYNC_MBARRIER_INVALIDATE, "o", 0, 0},
    {"mbarrier", "arrive expect_tx", MEANS_SYNC, SYNC_MBARRIER, "dob", ARRIVAL, 0},
    {"mbarrier", "arrive", MEANS_SYNC, SYNC_MBARRIER, "doc", ARRIVAL, 0},
    {"mbarrier", "expect_tx", MEANS_SYNC, SYNC_MBARRIER, "ob", 0, 0},
    {"mbarrier", "test_wait", MEANS_SYNC, SYNC_MBARRIER, "dop-", WAIT, 0},
    {"mbarrier", "try_wait", MEANS_SYNC, SYNC_MBARRIER, "dop-", WAIT, 0},
    {"mbarrier", "arrive_drop", MEANS_SYNC, SYNC_UNKNOWN, "do--", BARRIER, 0},
    {"mbarrier", "complete_tx", MEANS_SYNC, SYNC_UNKNOWN, "o-", BARRIER, 0},
    {"griddepcontrol", "wait", MEANS_SYNC, SYNC_DEPENDENCY_WAIT, "", TRAIT_WAITS, 1},
    {"griddepcontrol", "launch_dependents", MEANS_SYNC, SYNC_DEPENDENCY_TRIGGER, "", TRAIT_ARRIVES, 1},

    {"shfl", "sync idx", MEANS_SYNC, SYNC_SHUFFLE, "dvlwm", MEETS, WARP_SIZE},
    {"shfl", "sync up", MEANS_SYNC, SYNC_SHUFFLE_UP, "dvlwm", MEETS, WARP_SIZE},
    {"shfl", "sync down", MEANS_SYNC, SYNC_SHUFFLE_DOWN, "dvlwm", MEETS, WARP_SIZE},
    {"shfl", "sync bfly", MEANS_SYNC, SYNC_SHUFFLE_XOR, "dvlwm", MEETS, WARP_SIZE},
    {"vote", "sync ballot", MEANS_SYNC, SYNC_BALLOT, "dvm", MEETS, WARP_SIZE},
    {"vote", "sync", MEANS_SYNC, SYNC_ALL, "dvm", MEETS, WARP_SIZE},
    {"redux", "sync", MEANS_SYNC, SYNC_ALL, "dvm", MEETS, WARP_SIZE},
    {"match", "sync all", MEANS_SYNC, SYNC_ALL, "dvm", MEETS, WARP_SIZE},
    {"match", "sync", MEANS_SYNC, SYNC_EACH, "dvm", MEETS, WARP_SIZE},
    {"activemask", "", MEANS_SYNC, SYNC_ACTIVE_MASK, "d", 0, GROUP_COALESCED},
    {"elect", "", MEANS_ELECT, 0, "dm", 0, 0},

    {"cp", "mbarrier arrive noinc", MEANS_SYNC, SYNC_MBARRIER, "o", ARRIVAL | TRAIT_DEFERRED, 0},
    {"cp", "mbarrier arrive", MEANS_SYNC, SYNC_MBARRIER, "o", TRAIT_DEFERRED, 0},
    {"cp", "bulk commit_group", MEANS_COMMIT, COPY_BULK, "", 0, 0},
    {"cp", "bulk wait_group", MEANS_COPY_WAIT, COPY_BULK, "c", 0, 0},
    {"cp", "commit_group", MEANS_COMMIT, COPY_ASYNC, "", 0, 0},
    {"cp", "wait_group", MEANS_COPY_WAIT, COPY_ASYNC, "c", 0, 0},
    {"cp", "wait_all", MEANS_COPY_WAIT, COPY_ASYNC, "", TRAIT_COMMITS, 0},
    {"cp", "bulk tensor mbarrier", MEANS_COPY, COPY_BULK, "tso----", 0, 0},
    {"cp", "bulk tensor bulk_group", MEANS_COPY, COPY_BULK, "ts----", 0, 0},
    {"cp", "bulk mbarrier", MEANS_COPY, COPY_BULK, "tsbo---", 0, 0},
    {"cp", "bulk bulk_group", MEANS_COPY, COPY_BULK, "tsb---", 0, 0},
    {"cp", "ca", MEANS_COPY, COPY_ASYNC, "tsb---", 0, 0},
    {"cp", "cg", MEANS_COPY, COPY_ASYNC, "tsb---", 0, 0},

    {"fence", "proxy async", MEANS_FENCE, FENCE_ASYNC_PROXY, "", 0, 0},
    {"fence", "mbarrier_init", MEANS_FENCE, FENCE_BARRIER_INIT, "", 0, 0},
    {"fence", "", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, 0},
    {"membar", "", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, 0},
    {"st", "async", MEANS_SYNC, SYNC_UNKNOWN, "a-o", BARRIER, 0},
    {"red", "async", MEANS_SYNC, SYNC_UNKNOWN, "a-o", BARRIER, 0},
    {"ld", "", MEANS_LOAD, 0, "da-", 0, 0},
    {"ldu", "", MEANS_LOAD, 0, "da", 0, 0},
    {"st", "", MEANS_STORE, 0, "av-", 0, 0},
    {"ldmatrix", "", MEANS_LOAD, 0, "da", TRAIT_BY_WARP, 0},
    {"stmatrix", "", MEANS_STORE, 0, "av", TRAIT_BY_WARP, 0},
    {"atom", "cas", MEANS_ATOMIC, ATOMIC_COMPARE_EXCHANGE, "daxv", 0, GROUP_GRID},
    {"atom", "exch", MEANS_ATOMIC, ATOMIC_EXCHANGE, "dav-", 0, GROUP_GRID},
    {"atom", "add", MEANS_ATOMIC, ATOMIC_ADD, "dav-", 0, GROUP_GRID},
    {"atom", "inc", MEANS_ATOMIC, ATOMIC_ADD, "dav-", 0, GROUP_GRID},
    {"atom", "", MEANS_ATOMIC, ATOMIC_OTHER, "dav-", 0, GROUP_GRID},
    {"red", "add", MEANS_ATOMIC, ATOMIC_ADD, "av-", 0, GROUP_GRID},
    {"red", "", MEANS_ATOMIC, ATOMIC_OTHER, "av-", 0, GROUP_GRID},
    {"mapa", "", MEANS_PEER_ADDRESS, 0, "dav", 0, 0},
    {"cvta", "", MEANS_SAME_ADDRESS, 0, "da", 0, 0},
    {"tcgen05", "commit", MEANS_SYNC, SYNC_UNKNOWN, "o-", BARRIER, 0},
    {"clusterlaunchcontrol", "try_cancel", MEANS_SYNC, SYNC_UNKNOWN, "-o", BARRIER, 0},
    {"call", "", MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, 0},
    {"brx", "", MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, 0},

    {"trap", "", MEANS_TRAP, 0, "", 0, 0},
    {"exit", "", MEANS_TRAP, 0, "", 0, 0},
    {"bra", "", MEANS_BRANCH, 0, "-", 0, 0},
    {"setp", "", MEANS_COMPARE, 0, "d--", 0, 0},
    {"mov", "", MEANS_IDENTITY, 0, "d-", 0, 0},
    {"cvt", "u32 u64", MEANS_IDENTITY, 0, "d-", 0, 0},
    {"selp", "", MEANS_OPERATOR, OP_SELECT, "d---", 0, 0},
    {"not", "pred", MEANS_OPERATOR, OP_NOT, "d-", 0, 0},
    {"add", "", MEANS_OPERATOR, OP_ADD, "d--", 0, 0},
    {"sub", "", MEANS_OPERATOR, OP_SUBTRACT, "d--", 0, 0},
    {"mul", "lo", MEANS_OPERATOR, OP_MULTIPLY, "d--", 0, 0},
    {"mul", "wide", MEANS_OPERATOR, OP_MULTIPLY, "d--", 0, 0},
    {"and", "", MEANS_OPERATOR, OP_AND, "d--", 0, 0},
    {"or", "", MEANS_OPERATOR, OP_OR, "d--", 0, 0},
    {"xor", "", MEANS_OPERATOR, OP_XOR, "d--", 0, 0},
    {"shl", "", MEANS_OPERATOR, OP_SHIFT_LEFT, "d--", 0, 0},
    {"shr", "", MEANS_OPERATOR, OP_SHIFT_RIGHT, "d--", 0, 0},
};
// clang-format on

// "shared::cta" is also "shared", and "mbarrier::complete_tx::bytes" also "mbarrier".
static bool has_modifier(const char *opcode, const char *modifier, size_t length)
{
    for (const char *at = opcode; (at = strchr(at, '.'));)
        if (strncmp(++at, modifier, length) == 0 && strchr(".:", at[length]))
            return true;
    return false;
}

bool inline_ptx_has_modifier(const char *opcode, const char *modifier)
{
    return has_modifier(opcode, modifier, strlen(modifier));
}

static bool has_modifiers(const char *opcode, const char *modifiers)
{
    for (size_t length = 0; *modifiers; modifiers += length + (modifiers[length] == ' '))
        if (!has_modifier(opcode, modifiers, length = strcspn(modifiers, " ")))
            return false;
    return true;
}

static const DeviceCall *find_row(const PtxStatement *statement)
{
    const char *name = text_starts_with(statement->opcode, "bar.") ? "barrier" : statement->opcode;
    size_t length = strcspn(name, ".");
    const DeviceCall *found = NULL;
    for (const DeviceCall *row = instructions; row < instructions + COUNT_OF(instructions); row++) {
        if (strlen(row->scope) != length || strncmp(row->scope, name, length) != 0 ||
            !has_modifiers(statement->opcode, row->names))
            continue;
        found = row;
        if (strlen(row->roles) >= statement->operands.count)
            break;
    }
    return found;
}

// The last modifier that names a type, such as ".u32" or ".f16x2".
static Scalar read_type(const char *opcode)
{
    Scalar type = inline_ptx_has_modifier(opcode, "pred") ? BOOL_SCALAR : INT_SCALAR;
    for (const char *at = opcode; (at = strchr(at, '.'));) {
        bool is_float = *++at == 'f' || text_starts_with(at, "bf");
        const char *digits = at + (text_starts_with(at, "bf") ? 2 : *at != '\0');
        if (!*at || !strchr("busf", *at) || !isdigit((unsigned char)*digits))
            continue;
        char *end = NULL;
        long bits = strtol(digits, &end, 10);
        if (bits >= 8 && bits <= 128)
            type = (Scalar){is_float ? SCALAR_FLOAT : SCALAR_INTEGER,
                            (uint8_t)(bits / 8 * (text_starts_with(end, "x2") ? 2 : 1)), *at != 's'};
    }
    return type;
}

static void read_modifiers(PtxStatement *statement)
{
    static const struct {
        const char *name;
        AccessInfo access;
        unsigned traits;
    } modifiers[] = {
        {"global", {.space = SPACE_GLOBAL}, 0},
        {"local", {.space = SPACE_LOCAL}, 0},
        {"shared", {.space = SPACE_SHARED}, 0},
        {"shared::cluster", {.space = SPACE_CLUSTER}, 0},
        {"cta", {.scope = SCOPE_BLOCK}, 0},
        {"cluster", {.scope = SCOPE_CLUSTER}, 0},
        {"gpu", {.scope = SCOPE_GRID}, 0},
        {"gl", {.scope = SCOPE_GRID}, 0},
        {"sys", {.scope = SCOPE_SYSTEM}, 0},
        {"relaxed", {.order = MEMORY_RELAXED}, TRAIT_VOLATILE},
        {"acquire", {.order = MEMORY_ACQUIRE}, TRAIT_VOLATILE},
        {"release", {.order = MEMORY_RELEASE}, TRAIT_VOLATILE},
        {"acq_rel", {.order = MEMORY_ACQUIRE_RELEASE}, TRAIT_VOLATILE},
        {"volatile", {0}, TRAIT_VOLATILE},
        {"cg", {0}, TRAIT_VOLATILE},
        {"cv", {0}, TRAIT_VOLATILE},
        {"aligned", {0}, TRAIT_ALIGNED},
        {"parity", {0}, TRAIT_PARITY},
        {"read", {0}, TRAIT_SOURCES_ONLY},
    };
    AccessInfo *access = &statement->access;
    bool is_aligned =
        text_starts_with(statement->opcode, "bar.") && !text_starts_with(statement->opcode, "bar.warp");
    statement->traits = is_aligned ? TRAIT_ALIGNED : 0;
    statement->type = read_type(statement->opcode);
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        if (!inline_ptx_has_modifier(statement->opcode, modifiers[i].name))
            continue;
        const AccessInfo *stated = &modifiers[i].access;
        access->space = stated->space ? stated->space : access->space;
        access->scope = stated->scope ? stated->scope : access->scope;
        access->order = stated->order ? stated->order : access->order;
        statement->traits |= modifiers[i].traits;
    }
}

// Skips blanks, comments and those of the given characters.
static const char *skip(const char *at, const char *others)
{
    for (;;) {
        const char *end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (text_starts_with(at, "//"))
            at += strcspn(at, "\n");
        else if (*at && (isspace((unsigned char)*at) || strchr(others, *at)))
            at++;
        else
            return at;
    }
}

// A name, a number, an opcode or "$1"; "${1:x}" is "$1" too, and "${:uid}" adds nothing to a name.
static const char *read_word(Arena *arena, const char **cursor)
{
    Text word = {.arena = arena};
    const char *at = *cursor;
    while (*at) {
        size_t length = 1;
        if (text_starts_with(at, "${")) {
            if (isdigit((unsigned char)at[2]))
                text_append(&word, "$%.*s", (int)strspn(at + 2, "0123456789"), at + 2);
            at += strcspn(at, "}");
            at += *at != '\0';
            continue;
        }
        if (text_starts_with(at, "::"))
            length = 2;
        else if (!isalnum((unsigned char)*at) && !strchr("_$%.", *at) && (*at != '-' || at != *cursor))
            break;
        text_append_bytes(&word, at, length);
        at += length;
    }
    *cursor = at;
    return text_string(&word);
}

static PtxOperand read_operand(Arena *arena, const char **cursor)
{
    PtxOperand operand = {0};
    const char *at = *cursor;
    for (int depth = 0; *(at = skip(at, "")) && *at != ';' && (depth || (*at != ',' && *at != '}'));) {
        bool is_offset = *at == '+' || (*at == '-' && operand.parts.count && depth && at[-1] != ',');
        at = *at == '+' ? skip(at + 1, "") : at;
        const char *start = at, *word = read_word(arena, &at);
        if (is_offset && (isdigit((unsigned char)*word) || *word == '-')) {
            operand.offset = strtoll(word, NULL, 0);
        } else if (at != start) {
            VECTOR_PUSH(arena, operand.parts, is_offset ? text_format(arena, "+%s", word) : word);
        } else if (*at) {
            depth += (strchr("[{(", *at) != NULL) - (depth && strchr("]})", *at));
            operand.is_negated |= *at++ == '!';
        }
    }
    *cursor = at;
    return operand;
}

// Clang escapes the braces and bars that would otherwise choose between assembler dialects.
static const char *unescape(Arena *arena, const char *text)
{
    Text plain = {.arena = arena};
    for (; *text; text++) {
        const char *escapes = "(|)$", *found = *text == '$' && text[1] ? strchr(escapes, text[1]) : NULL;
        text_append_bytes(&plain, found ? &"{|}_"[found - escapes] : text, 1);
        text += found != NULL;
    }
    return text_string(&plain);
}

PtxStatementList inline_ptx_read(Arena *arena, const char *text)
{
    PtxStatementList statements = {0};
    for (const char *at = unescape(arena, text); *(at = skip(at, "{};"));) {
        PtxStatement statement = {0};
        if (*at == '@') {
            at = skip(at + 1, "");
            statement.guard.is_negated = *at == '!';
            at = skip(at, "!");
            VECTOR_PUSH(arena, statement.guard.parts, read_word(arena, &at));
            at = skip(at, "");
        }
        const char *word = read_word(arena, &at);
        at = skip(at, "");
        if (*word && *at == ':') {
            VECTOR_PUSH(arena, statements, (PtxStatement){.label = word});
            at++;
            continue;
        }
        for (; *at && *at != ';' && *at != '}'; at += *at == ',')
            VECTOR_PUSH(arena, statement.operands, read_operand(arena, &at));
        if (!*word || *word == '.')
            continue;
        statement.opcode = word;
        statement.row = find_row(&statement);
        read_modifiers(&statement);
        VECTOR_PUSH(arena, statements, statement);
    }
    return statements;
}
