// The rules about host code, as rows of RULE_LIST (rules.h).
#ifndef TPCHECK_RULES_HOST_RULES_H
#define TPCHECK_RULES_HOST_RULES_H

// clang-format off
#define HOST_RULE_LIST(RULE)                                                                        \
    RULE("unsynced-async-copy", check_unsynced_async_copy, LEVEL_ERROR,                             \
         "The host uses a buffer that an asynchronous copy may still be using")                     \
    RULE("pageable-async-copy", check_pageable_async_copy, LEVEL_WARNING,                           \
         "An asynchronous copy uses pageable memory")                                               \
    RULE("wrong-stream", check_wrong_stream, LEVEL_ERROR,                                           \
         "Work misses the stream that its function is meant to use")                                \
    RULE("stream-race", check_stream_race, LEVEL_ERROR,                                             \
         "Memory is used on two streams, or on one and by the host, with nothing to order them")    \
    RULE("implicit-sync", check_implicit_sync, LEVEL_ERROR,                                         \
         "A call makes the host or other streams wait without saying so")
// clang-format on

#endif
