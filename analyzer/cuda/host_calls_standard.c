// The rows for libc and the STL: what they allocate, read and write. None of them waits for the GPU.
// Containers, smart pointers and iterators are not here, as lowering turns them into plain pointers.
#include "cuda/host_calls.h"

static const Behaviour plain = {0};

#define USES(names, roles)                                                                                   \
    {                                                                                                        \
        names, ACTION_NONE, roles, .behaviour = &plain                                                       \
    }

// clang-format off
const HostCall standard_calls[] = {
    {"malloc valloc alloca __builtin_alloca _mm_malloc operator?new{,[]}", ACTION_ALLOCATE, "n", &plain,
     .memory = MEMORY_PAGEABLE},
    {"calloc", ACTION_ALLOCATE, "cn", &plain, .memory = MEMORY_PAGEABLE},
    {"aligned_alloc memalign", ACTION_ALLOCATE, "-n", &plain, .memory = MEMORY_PAGEABLE},
    {"posix_memalign", ACTION_ALLOCATE, "o-n", &plain, .memory = MEMORY_PAGEABLE},
    {"free realloc munmap _mm_free operator?delete{,[]}", ACTION_FREE, "b", &plain, .memory = MEMORY_PAGEABLE},
    // Lowering calls these for a container, whose `address` shows what kind of memory it has.
    {"std::allocator::allocate", ACTION_ALLOCATE, "", &plain, .memory = MEMORY_PAGEABLE},
    {"std::allocator::address", ACTION_REVEAL, "b", &plain, .memory = MEMORY_PAGEABLE},
    {"thrust::device_allocator::allocate", ACTION_ALLOCATE, "", &plain, .memory = MEMORY_DEVICE},
    {"thrust::device_allocator::address", ACTION_REVEAL, "b", &plain, .memory = MEMORY_DEVICE},
    {"thrust::universal_allocator::allocate", ACTION_ALLOCATE, "", &plain, .memory = MEMORY_MANAGED},
    {"thrust::universal_allocator::address", ACTION_REVEAL, "b", &plain, .memory = MEMORY_MANAGED},
    {"thrust::universal_host_pinned_allocator::address", ACTION_REVEAL, "b", &plain, .memory = MEMORY_PINNED},
    // What lowering makes of a container or smart pointer whose allocator or deleter it cannot see into.
    {"std::allocator_traits::allocate", ACTION_ALLOCATE, "n", .behaviour = &plain},
    {"std::allocator_traits::deallocate", ACTION_FREE, "b", .behaviour = &plain},
    {"thrust::universal_host_pinned_allocator::allocate", ACTION_ALLOCATE, "n", &plain,
     .memory = MEMORY_PINNED},

    {OFFERED_STREAM, ACTION_OFFER_STREAM, "qf", .behaviour = &plain},
    {PASSED_STREAM, ACTION_PASS_STREAM, "q", .behaviour = &plain},
    {TENSOR_OPERATION, ACTION_TENSOR, "Q", .behaviour = &plain},
    {DROPPED_TENSOR, ACTION_DROP_TENSOR, "b", .behaviour = &plain},
    {CPU_TENSOR, ACTION_ASK_FOR_CPU, "b", .behaviour = &plain},
    {KEPT_TENSOR, ACTION_KEEP_TENSOR, "b", .behaviour = &plain},

    USES("{,__builtin_}{memcpy,memmove,strncpy}", "wrn"),
    USES("{,__builtin_}memset", "w-n"),
    USES("bzero", "wn"),
    USES("{,__builtin_}{memcmp,strncmp}", "rrn"),
    USES("memchr", "r-n"),
    USES("strcpy strcat", "wr"),
    USES("strcmp strstr", "rr"),
    USES("strlen strchr strdup atoi atol atof puts fputs", "r"),
    USES("fread", "wnc"),
    USES("fwrite", "rnc"),
    USES("fgets", "wn"),
    USES("read pread recv", "-wn"),
    USES("write pwrite send", "-rn"),
    USES("qsort", "wcn"),
    USES("printf fprintf std::{,ostream::,basic_ostream::}operator<<", "t*"),
    USES("sprintf snprintf", "wt*"),
    USES("scanf", "-w*"),
    USES("fscanf sscanf", "--w*"),
    USES("fclose fflush sleep usleep std::this_thread::{sleep_for,yield}", "-"),
    USES("std::{,basic_}istream::read", "-wn"),
    USES("std::{,basic_}istream::operator>>", "-w"),
    USES("std::{,basic_}ostream::write", "-rn"),
    USES("MPI_{Send,Ssend,Bsend,Rsend,Isend,Issend} MPI_{Bcast,Ibcast}", "r"),
    USES("MPI_{Recv,Irecv,Sendrecv_replace}", "w"),
    USES("MPI_{Reduce,Allreduce,Ireduce,Iallreduce,Reduce_scatter,Scan,Exscan}", "rw"),
    USES("MPI_{Gather,Gatherv,Allgather,Allgatherv,Scatter,Alltoall}", "r--w"),
    USES("MPI_{Scatterv,Alltoallv}", "r---w"),
    USES("MPI_Sendrecv", "r----w"),

    USES("std::{accumulate,reduce,transform_reduce,count,count_if,find,find_if,find_if_not,for_each}", "rz"),
    USES("std::{min_element,max_element,minmax_element,all_of,any_of,none_of,is_sorted,adjacent_find}", "rz"),
    USES("std::ranges::for_each", "r"),
    USES("std::size", "-"),
    USES("std::{lower_bound,upper_bound,binary_search,equal_range}", "rz"),
    USES("std::{equal,mismatch,inner_product,lexicographical_compare}", "rzr"),
    USES("std::{copy,copy_if,reverse_copy,transform,partial_sum,inclusive_scan,exclusive_scan}", "rzw"),
    USES("std::{adjacent_difference,uninitialized_copy}", "rzw"),
    USES("std::copy_n", "r-w"),
    USES("std::{fill,generate,iota,sort,stable_sort,reverse,shuffle,unique,remove,remove_if,replace}", "wz"),
    USES("std::{partition,stable_partition,nth_element,partial_sort,rotate,swap_ranges}", "wz"),
    USES("std::{fill_n,generate_n}", "w"),

    {"std::condition_variable{,_any}::wait* std::{future,shared_future,__basic_future}::{get,wait}* "
     "std::{thread,jthread}::join std::{atomic,__atomic_base,atomic_flag}::* "
     "std::{counting_semaphore::acquire,latch::wait} pthread_{join,cond_wait,cond_timedwait,barrier_wait} "
     "sem_wait pthread_mutex_lock std::{unique_lock,lock_guard,scoped_lock,mutex::lock}*", ACTION_THREAD, "", .behaviour = &plain},
    {0},
};
// clang-format on
