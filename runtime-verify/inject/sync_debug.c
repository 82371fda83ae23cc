// The sync debug mode: counts the calls that make the host wait by call site, or stops at the first.
#include "runtime-verify/inject/sync_debug.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/include/tpverify.h"
#include "runtime-verify/inject/call_site.h"
#include "runtime-verify/inject/process.h"
#include "runtime-verify/inject/python_site.h"
#include "support/utf8.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena *lasting_arena;
static Map sites_by_place;
static WaitSite unlisted_site;

static _Thread_local WaitSite *waiting_site;
static _Thread_local double waiting_since;

const char *tpv_set_sync_debug_mode(TpvSyncDebugMode mode)
{
    if ((unsigned)mode > TPV_SYNC_DEBUG_ERROR)
        return "the mode is 0 (default), 1 (warn) or 2 (error)";
    const char *problem = mode ? process_subscribe() : NULL;
    if (!problem)
        process_get()->sync_debug_mode = (int)mode;
    return problem;
}

TpvSyncDebugMode tpv_get_sync_debug_mode(void)
{
    return (TpvSyncDebugMode)process_get()->sync_debug_mode;
}

static WaitSite *site_at(Process *process, const char *place)
{
    WaitSite *site = map_get_text(&sites_by_place, place);
    if (!site) {
        unsigned index = process->session->wait_site_count++;
        site = index < WAIT_SITES ? &process->session->wait_sites[index] : &unlisted_site;
        snprintf(site->place, sizeof site->place, "%s", place);
        map_put_text(lasting_arena, &sites_by_place, place, site);
    }
    return site;
}

static void add_call_name(Arena *arena, WaitSite *site, const char *name)
{
    size_t length = strlen(site->calls);
    if (!strstr(text_format(arena, " %s,", site->calls), text_format(arena, " %s,", name)) &&
        length + strlen(name) + strlen(", ") < sizeof site->calls)
        snprintf(site->calls + length, sizeof site->calls - length, "%s%s", length ? ", " : "", name);
}

void sync_debug_before_call(const DriverCall *call)
{
    Process *process = process_get();
    int mode = process->sync_debug_mode;
    if (mode == TPV_SYNC_DEBUG_DEFAULT || !call_waits(call))
        return;
    Arena *arena = arena_create();
    const char *python_place = python_site_find(arena);
    const char *name = text_copy_bytes(arena, call->name, strcspn(call->name, "_"));
    // Only now, since finding a Python line may need the interpreter's lock.
    pthread_mutex_lock(&lock);
    lasting_arena = lasting_arena ? lasting_arena : arena_create();
    const char *place = call_site_find(lasting_arena, python_place);
    if (mode == TPV_SYNC_DEBUG_ERROR) {
        fflush(NULL);
        fprintf(stderr, "%s: error: %s makes the host wait [sync-debug-mode]\n", utf8_visible(arena, place),
                name);
        // Exit handlers would call CUDA from inside this call.
        _exit(1);
    }
    waiting_site = site_at(process, place);
    waiting_site->count++;
    add_call_name(arena, waiting_site, name);
    pthread_mutex_unlock(&lock);
    arena_destroy(arena);
    waiting_since = clock_seconds();
}

void sync_debug_after_call(void)
{
    if (waiting_site)
        waiting_site->nanoseconds += (unsigned long long)((clock_seconds() - waiting_since) * 1e9);
    waiting_site = NULL;
}

void sync_debug_print_waits(void)
{
    pthread_mutex_lock(&lock);
    if (lasting_arena)
        session_print_waits(lasting_arena, process_get()->session, stderr);
    pthread_mutex_unlock(&lock);
}
