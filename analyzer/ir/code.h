// Lowered code: each function of a translation unit as a control-flow graph over registers and memory.
#ifndef TPCHECK_IR_CODE_H
#define TPCHECK_IR_CODE_H

#include "ir/types.h"

// The result of an instruction, as its index in the function. Each is assigned once, and values cross
// joins and loops only through memory.
typedef int Register;
enum { NO_REGISTER = -1 };

typedef enum {
    CODE_COMPUTE, // operation over the operands; OP_PARAMETER gives the argument `number`
    CODE_LOAD,    // address
    CODE_STORE,   // address, value
    CODE_ATOMIC,  // address, other operands
    CODE_CALL,    // function when its body is in sight, and always callee
    CODE_LAUNCH,  // see LAUNCH_KERNEL; each kernel argument is an address; number is the LaunchKind
    CODE_SYNC,    // see SYNC_GROUP
    CODE_FENCE,
    CODE_COPY, // see COPY_TARGET
    CODE_COPY_COMMIT,
    CODE_COPY_WAIT,    // how many of the newest groups may stay in flight
    CODE_END_OF_LIFE,  // the address of a local that leaves scope
    CODE_EARLY_RETURN, // a return statement other than the function's last statement
} Opcode;

typedef struct {
    Opcode opcode;
    Operator operation;
    Scalar type;
    bool is_volatile;
    bool is_packed; // a CODE_LAUNCH whose one argument is an array of the arguments' addresses
    union {         // by opcode
        AccessInfo access;
        SyncInfo sync;
        FenceInfo fence;
        CopyInfo copy;
    };
    int operand_count;
    Register *operands;
    int64_t number;
    const char *name;
    const Variable *variable;
    struct Function *function;
    const Callee *callee;
    const Location *location; // NULL for plain arithmetic
} Instruction;

typedef enum {
    END_JUMP,
    END_BRANCH, // to the first successor when the condition holds
    END_RETURN,
    END_TRAP,  // a failed assertion, a trap, abort() or exit()
    END_THROW, // an exception leaves the function
} Ending;

typedef struct {
    VECTOR(Register) instructions;
    Ending ending;
    Register value; // the condition, or what is returned
    int successors[2];
    const Location *location; // of the condition, or of the statement that ends the function
} CodeBlock;

typedef struct {
    const char *name, *type;
    int64_t size;
    bool is_aggregate; // passed as the address of a copy
    FieldList fields;
} Parameter;

typedef struct {
    const char *name;
    int64_t value;
} TemplateValue;

typedef struct Function {
    int index;
    const char *name;         // as Callee.name
    const char *display_name; // with template arguments and parameter types
    const char *symbol;       // a kernel's mangled name, or NULL
    const char *linkage;      // the same in every file that declares it; NULL unless its linkage is external
    Location location;
    bool is_imported; // linked in from another file
    bool is_kernel, runs_on_device, runs_on_host;
    bool is_pattern;                   // a template with its parameters left open
    const struct Function *pattern;    // the template that this instantiates, if that was lowered
    const struct Function *enclosing;  // the function around a lambda
    const struct Function *variant_of; // a kernel that this one repeats with other arms; they share launches
    bool is_alike;           // a kernel that is presumed to do as its other instantiations do; it has no body
    bool is_only_for_arms;   // a template's copy that has the arms which clang discarded; nothing calls it
    bool is_lambda;          // the first parameter is the closure
    int64_t maximum_threads; // from __launch_bounds__, or 0
    int64_t cluster[3];      // from __cluster_dims__, or 0
    unsigned thread_axes, block_axes;      // a bit for each axis of the launch that the code names
    VECTOR(TemplateValue) template_values; // the known numbers of an instantiation that lowering made
    // A method's object comes first. An aggregate result is written through an extra, last parameter.
    VECTOR(Parameter) parameters;
    VECTOR(Instruction) instructions;
    VECTOR(CodeBlock) blocks; // the first is the entry
} Function;

// A closure is the address of its captures, and keeps the address of its code at this offset.
enum { CLOSURE_CODE_OFFSET = 0 };

// A call or asm statement that the front end understood, for the audit.
typedef struct {
    Location location; // in the user's file; for a macro, where it is used
    Location spelling; // where the name is written, which may be inside a macro's definition
} LoweredSite;

typedef struct {
    VECTOR(Function *) functions;
    VECTOR(LoweredSite) sites; // every synchronizing operation, and every call whose body is out of sight
    bool per_thread_default_stream;
    StringList limits; // one sentence for each limit that lowering hit
} Module;

int code_successor_count(const CodeBlock *block);

#endif
