// Follows the order that streams and events impose, to tell when a synchronize covers a copy.
#include "runtime-verify/inject/order.h"

static bool has_handle(const Followers *followers, const void *handle)
{
    // With no room left nothing can be ruled out, and doubt must not confirm a finding.
    for (size_t i = 0; i < followers->count; i++)
        if (followers->handles[i] == handle)
            return true;
    return followers->count == FOLLOWER_LIMIT;
}

static void add_handle(Followers *followers, const void *handle)
{
    if (!has_handle(followers, handle))
        followers->handles[followers->count++] = handle;
}

static void add_stream(Followers *followers, CUstream stream, bool is_blocking)
{
    add_handle(followers, stream);
    followers->has_blocking |= is_blocking;
}

Followers order_start(CUstream stream, bool is_blocking)
{
    Followers followers = {0};
    add_stream(&followers, stream, is_blocking);
    return followers;
}

bool order_follows(const Followers *followers, CUstream stream, bool is_blocking)
{
    return followers->has_all_streams || has_handle(followers, stream) ||
           (stream == CU_STREAM_LEGACY ? followers->has_blocking
                                       : is_blocking && has_handle(followers, CU_STREAM_LEGACY));
}

bool order_advance(Followers *followers, const DriverCall *call, bool is_blocking)
{
    bool follows = order_follows(followers, call->stream, is_blocking);
    switch (call->kind) {
    case CALL_WAIT_CONTEXT:
        return true;
    case CALL_WAIT_STREAM:
    case CALL_QUERY_STREAM:
        return follows;
    case CALL_WAIT_EVENT:
    case CALL_QUERY_EVENT:
        return has_handle(followers, call->object);
    case CALL_CONTEXT_FOLLOWS:
        followers->has_all_streams |= has_handle(followers, call->object);
        return false;
    case CALL_RECORD_EVENT:
    case CALL_RECORD_CONTEXT:
        if (follows || call->kind == CALL_RECORD_CONTEXT)
            add_handle(followers, call->object);
        return false;
    case CALL_FOLLOW_EVENT:
        if (has_handle(followers, call->object))
            add_stream(followers, call->stream, is_blocking);
        return false;
    case CALL_COPY:
    case CALL_SET:
    case CALL_LAUNCH:
    case CALL_USE_POOL:
        if (follows)
            add_stream(followers, call->stream, is_blocking);
        return follows && !call->names_stream && call_waits(call);
    default:
        return false;
    }
}
