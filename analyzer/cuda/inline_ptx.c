// Classifying inline PTX by its instructions.
#include "cuda/inline_ptx.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

static bool statement_has(const char *statement, const char *word)
{
    const char *found = strstr(statement, word);
    return found && found < statement + strcspn(statement, ";");
}

static int count_commas(const char *statement)
{
    int commas = 0;
    for (; *statement && *statement != ';'; statement++)
        commas += *statement == ',';
    return commas;
}

static PtxMeaning sync_meaning(SyncKind kind, int group)
{
    return (PtxMeaning){.kind = PTX_SYNC, .sync = kind, .group = group};
}

// PTX ISA, "bar, barrier": an operand beyond the barrier's id is a thread count.
static PtxMeaning barrier_meaning(const char *statement, bool is_predicated)
{
    if (statement_has(statement, ".warp"))
        return sync_meaning(SYNC_BARRIER, WARP_SIZE);
    bool reduces = statement_has(statement, ".red");
    if (is_predicated || statement_has(statement, ".arrive") || count_commas(statement) > (reduces ? 2 : 0))
        return sync_meaning(SYNC_UNKNOWN, GROUP_BLOCK);
    return sync_meaning(reduces ? SYNC_ALL : SYNC_BARRIER,
                        statement_has(statement, ".cluster") ? GROUP_CLUSTER : GROUP_BLOCK);
}

static PtxMeaning register_meaning(const char *statement)
{
    static const struct {
        const char *name;
        Operator builtin;
    } registers[] = {
        {"%tid.", OP_THREAD_INDEX},
        {"%ctaid.", OP_BLOCK_INDEX},
        {"%ntid.", OP_BLOCK_SIZE},
        {"%nctaid.", OP_GRID_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        const char *found = strstr(statement, registers[i].name);
        int axis = found ? found[strlen(registers[i].name)] - 'x' : -1;
        if (axis >= 0 && axis < 3)
            return (PtxMeaning){.kind = PTX_REGISTER, .builtin = registers[i].builtin, .axis = axis};
    }
    if (statement_has(statement, "%laneid"))
        return (PtxMeaning){.kind = PTX_LANE};
    if (statement_has(statement, "%warpid"))
        return (PtxMeaning){.kind = PTX_WARP};
    return (PtxMeaning){.kind = statement_has(statement, "%lanemask") ? PTX_VARYING : PTX_COMPUTE};
}

static PtxMeaning statement_meaning(const char *statement)
{
    bool is_predicated = *statement == '@';
    if (is_predicated) {
        statement += strcspn(statement, " \t\n");
        statement += strspn(statement, " \t\n");
    }
    bool is_ordered = statement_has(statement, ".acq") || statement_has(statement, ".release");
    if (text_starts_with(statement, "bar.") || text_starts_with(statement, "barrier."))
        return barrier_meaning(statement, is_predicated);
    if (text_starts_with(statement, "mbarrier.") && statement_has(statement, "wait"))
        return sync_meaning(SYNC_UNKNOWN, GROUP_BLOCK);
    if (text_starts_with(statement, "trap") && !is_predicated)
        return (PtxMeaning){.kind = PTX_TRAP};
    if ((text_starts_with(statement, "membar.") || text_starts_with(statement, "fence.")) &&
        (statement_has(statement, ".gl") || statement_has(statement, ".gpu") ||
         statement_has(statement, ".sys")))
        return (PtxMeaning){.kind = PTX_FENCE};
    if (text_starts_with(statement, "atom.") || text_starts_with(statement, "red."))
        return (PtxMeaning){.kind = PTX_ATOMIC, .is_ordered = is_ordered};
    if (text_starts_with(statement, "ld.") &&
        (is_ordered || statement_has(statement, ".volatile") || statement_has(statement, ".relaxed") ||
         statement_has(statement, ".cg") || statement_has(statement, ".cv")))
        return (PtxMeaning){.kind = PTX_POLL};
    if (text_starts_with(statement, "elect.") || text_starts_with(statement, "ldmatrix."))
        return (PtxMeaning){.kind = PTX_VARYING};
    return text_starts_with(statement, "mov.") ? register_meaning(statement)
                                               : (PtxMeaning){.kind = PTX_COMPUTE};
}

PtxMeaning inline_ptx_meaning(const char *text)
{
    PtxMeaning meaning = {.kind = PTX_COMPUTE};
    while (*text) {
        while (isspace((unsigned char)*text) || *text == ';' || *text == '{' || *text == '}' || *text == '$')
            text++;
        PtxMeaning next = statement_meaning(text);
        // A barrier that waits outranks the arrival or the fence that comes with it.
        if (meaning.kind == PTX_COMPUTE || (next.kind == PTX_SYNC && next.sync != SYNC_UNKNOWN))
            meaning = next;
        text += strcspn(text, ";");
    }
    return meaning;
}
