// Breakpoints in the process's own code: a trap instruction, and a handler that puts the original back.
#include "runtime-verify/inject/breakpoints.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__)
typedef uint8_t MachineCode;
#define TRAP_INSTRUCTION 0xcc
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
enum { TRAP_ADVANCE = 1 };
#elif defined(__aarch64__)
typedef uint32_t MachineCode;
#define TRAP_INSTRUCTION 0xd4200000
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
enum { TRAP_ADVANCE = 0 };
#else
#error "CUDA runs on x86-64 and 64-bit Arm only"
#endif

enum { BREAKPOINT_LIMIT = 4096 };

typedef struct {
    MachineCode *code;
    MachineCode original;
    void (*on_hit)(uintptr_t address);
} Breakpoint;

// Entries are never removed: a thread may trap just as another disarms.
static Breakpoint breakpoints[BREAKPOINT_LIMIT];
static atomic_size_t breakpoint_count;
static struct sigaction earlier_handler;

static Breakpoint *breakpoint_at(uintptr_t address)
{
    for (size_t i = 0; i < breakpoint_count; i++)
        if ((uintptr_t)breakpoints[i].code == address)
            return &breakpoints[i];
    return NULL;
}

static void write_code(MachineCode *code, MachineCode instruction)
{
    *(volatile MachineCode *)code = instruction;
    __builtin___clear_cache((char *)code, (char *)(code + 1));
}

// The trap is at a line of the user's, never within malloc or the driver, so the handler may call both.
static void on_trap(int number, siginfo_t *details, void *argument)
{
    (void)details;
    ucontext_t *context = argument;
    uintptr_t address = (uintptr_t)PROGRAM_COUNTER(context) - TRAP_ADVANCE;
    const Breakpoint *breakpoint = breakpoint_at(address);
    if (!breakpoint) {
        sigaction(number, &earlier_handler, NULL);
        raise(number);
        return;
    }
    int saved_errno = errno;
    write_code(breakpoint->code, breakpoint->original);
    PROGRAM_COUNTER(context) -= TRAP_ADVANCE;
    breakpoint->on_hit(address);
    errno = saved_errno;
}

static Breakpoint *add_breakpoint(uintptr_t address, void (*on_hit)(uintptr_t address))
{
    MachineCode *code = (MachineCode *)address; // NOLINT(performance-no-int-to-ptr)
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    if (breakpoint_count == BREAKPOINT_LIMIT ||
        mprotect((char *)code - address % page_size, page_size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return NULL;
    if (!breakpoint_count)
        sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
                  &earlier_handler);
    breakpoints[breakpoint_count] = (Breakpoint){code, *code, on_hit};
    return &breakpoints[breakpoint_count++];
}

bool breakpoint_arm(uintptr_t address, void (*on_hit)(uintptr_t address))
{
    Breakpoint *breakpoint = breakpoint_at(address);
    breakpoint = breakpoint ? breakpoint : add_breakpoint(address, on_hit);
    if (breakpoint)
        write_code(breakpoint->code, TRAP_INSTRUCTION);
    return breakpoint != NULL;
}
