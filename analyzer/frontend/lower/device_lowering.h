// What the parts share that lower device calls and PTX from their rows.
#ifndef TPCHECK_FRONTEND_LOWER_DEVICE_LOWERING_H
#define TPCHECK_FRONTEND_LOWER_DEVICE_LOWERING_H

#include "frontend/lower/lowering.h"

// A call or a PTX statement, with its row.
typedef struct {
    Call *call;
    const DeviceCall *row;
    const char *scope, *name; // as the row was found by
    const char *roles;        // of the arguments
    OperandList arguments;
    unsigned traits;   // the row's, and those that modifiers add
    AccessInfo access; // what modifiers say
    Scalar type;       // of the result, or of what is accessed
} DeviceOperation;

// device_library.c. Both give nothing, NULL or NO_REGISTER, when no argument has the role.
const Operand *role_operand(const DeviceOperation *operation, char role);
Register role_value(Lowering *lowering, const DeviceOperation *operation, char role);
bool register_constant(const Lowering *lowering, Register value, int64_t *number);
// For the meanings that give one value. Returns NO_REGISTER for the others.
Register lower_operation(Lowering *lowering, const DeviceOperation *operation);

// device_sync.c
typedef struct {
    Register of[SYNC_OPERAND_COUNT];
} SyncOperands;
SyncOperands usual_sync_operands(Lowering *lowering, int64_t group);
Register emit_synchronization(Lowering *lowering, const DeviceOperation *operation, SyncInfo info,
                              SyncOperands operands);
Register operation_group(Lowering *lowering, const DeviceOperation *operation);
Scope object_scope(const Layout *object); // of one of libcu++'s classes; SCOPE_SYSTEM if it has none
Register lower_synchronization(Lowering *lowering, const DeviceOperation *operation);
void lower_copy_step(Lowering *lowering, const DeviceOperation *operation);
void lower_pipeline_step(Lowering *lowering, const DeviceOperation *operation);

// device_access.c
void lower_fence(Lowering *lowering, const DeviceOperation *operation);
Register lower_atomic(Lowering *lowering, const DeviceOperation *operation);
void lower_spin(Lowering *lowering, const DeviceOperation *operation);
Register lower_load(Lowering *lowering, const DeviceOperation *operation, int64_t offset);
void lower_store(Lowering *lowering, const DeviceOperation *operation, int64_t offset, Register value);
void lower_byte_accesses(Lowering *lowering, const DeviceOperation *operation);

// device_collective.c
// `BlockReduce(storage)` in a template names no constructor. Returns false for any other class.
bool lower_collective_construction(Lowering *lowering, Operand object, CursorList arguments);
Operand lower_collective(Lowering *lowering, const DeviceOperation *operation);

// group.c
Register emit_lane(Lowering *lowering);
Register emit_clock(Lowering *lowering, Scalar type);                 // another value each time
Register emit_special_register(Lowering *lowering, const char *name); // "tid.x"; NO_REGISTER if there is none
Operand lower_query(Lowering *lowering, const DeviceOperation *operation);

#endif
