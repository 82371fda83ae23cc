// The state and the steps that the parts of lowering share.
#ifndef TPCHECK_FRONTEND_LOWER_LOWERING_H
#define TPCHECK_FRONTEND_LOWER_LOWERING_H

#include "cuda/device_calls.h"
#include "cuda/host_calls.h"
#include "cuda/project_calls.h"
#include "frontend/parsed_unit.h"
#include "ir/code.h"
#include "support/map.h"
#include "support/text.h"

typedef VECTOR(CXCursor) CursorList;
typedef VECTOR(Register) RegisterList;

// The arguments of a template that clang has not instantiated; see templates/templates.h.
typedef struct TemplateScope TemplateScope;

// The names under which a class's special members are looked up.
#define CONSTRUCTOR_NAME "<constructor>"
#define DESTRUCTOR_NAME "<destructor>"
#define CONVERSION_NAME "<conversion>"

// An array of unknown length is longer than any thread's index, and yet a struct of several has to fit in
// the few megabytes that the analyses allow a shared object.
enum { GUESSED_LENGTH = 1056, GUESSED_ROWS = 128 };
enum { GAP_AFTER_GUESS = 16 * 12347 };    // in bytes, and far from any round number
#define LARGEST_LAYOUT (INT64_C(1) << 48) // guessed sizes stop here, so that they cannot overflow

// A field or base of a class that clang has not laid out.
typedef struct {
    CXCursor cursor;
    const struct Layout *layout;
    int64_t offset;
} OpenMember;
typedef VECTOR(OpenMember) OpenMemberList;

typedef enum { LAYOUT_SCALAR, LAYOUT_RECORD, LAYOUT_ARRAY } LayoutKind;

// A C++ type as the IR sees it. Closures, thread groups and unknown types are scalars.
typedef struct Layout {
    CXType type; // canonical
    LayoutKind kind;
    Scalar scalar;
    int64_t size;     // a guess when the type is unknown
    int64_t count;    // of an array; 0 when unknown
    const char *name; // a class's qualified name, or ""
    bool is_unknown, is_reference, is_const, is_volatile, is_closure, is_library, is_group;
    bool is_dependent;     // on a template's parameter, for which nothing has been put in
    bool has_guessed_size; // it holds an array of unknown length
    CXCursor declaration;  // of a class, or a closure's lambda

    // Of a class that lowering instantiated itself. Its type is invalid.
    const TemplateScope *scope;
    OpenMemberList members;
    int64_t alignment;
    bool is_being_laid_out;
    const struct Layout *unqualified;

    int group; // the thread group that the type alone implies, or 0

    // Filled in on demand, by the functions below.
    const struct Layout *element, *decayed;
    const char *spelling;
    const struct Contents *contents;
} Layout;

typedef struct Contents {
    FieldList fields;
    VECTOR(ByteRange) arrays;
    bool is_partial; // large arrays are not listed among the fields
} Contents;

// An expression's result: a value, or the address of an object. Records and arrays are always addresses.
typedef struct {
    Register reg;
    const Layout *layout;
    bool is_place;
} Operand;
typedef VECTOR(Operand) OperandList;

// A closure keeps `this` after its code, and then the addresses of the variables that it captures.
enum { CLOSURE_THIS_OFFSET = CLOSURE_CODE_OFFSET + 8 };

// What a name refers to.
typedef struct Binding {
    const struct Binding *previous; // in a parameter pack
    size_t pack_index;
    const Variable *variable; // NULL for a constant
    const Layout *layout;     // of the object, also for a reference
    bool is_reference;        // the variable holds the object's address
    int64_t constant;
    const Function *owner;  // of a local
    int64_t capture_offset; // where closures keep its address
} Binding;

typedef struct {
    int block;
    size_t live_count; // how many locals stay alive on the way there
} JumpTarget;

typedef struct {
    Register value; // what a switch compares
    int test_block; // where the next case's comparison goes
    int default_block;
    size_t case_count;
    const Location *location;
} Switch;

// The function being lowered.
typedef struct {
    Function *function;
    const TemplateScope *scope; // NULL unless it is in an open template
    bool in_condition;          // of an `if constexpr` or a static assertion
    int block;
    const Layout *result, *object; // object is the class of `this`, or NULL
    Register result_address, first_argument;
    Operand constructed; // while its default member initializers are lowered; the layout is NULL otherwise
    const Binding *returned; // the local that a return statement hands to the caller
    size_t pack_index;       // the element of a parameter pack that its name stands for
    CXCursor last_statement;
    CXCursor launch; // the latest call that may be one, so that its kernel's arguments can be deduced
    VECTOR(const Binding *) live;                           // the locals in scope, oldest first
    JumpTarget break_target, continue_target, catch_target; // block is 0 when there is none
    OperandList temporaries; // those of the current statement that are known to end with it
    Switch *current_switch;
    Map labels;
    int depth, constant_depth, owner_depth;
} Body;

typedef struct {
    Function *function;
    CXCursor cursor;
    const Layout *object;
    const TemplateScope *scope;
    bool is_wanted, is_idle;
    bool is_variant;  // it repeats a template with some parameters open, for arms that nothing takes
    CXCursor mention; // for a library's function, where its address is taken
    // Of a template:
    int instance_count, kernel_count;   // those that lowering made, and clang's of a kernel
    CXCursor example;                   // one of clang's instantiations
    const TemplateScope *example_scope; // or one of lowering's own
    const Function *example_function;
} PendingFunction;

typedef struct {
    Arena *arena;
    Arena *scratch; // released after each function
    ParsedUnit *unit;
    const ProjectCalls *project_calls;
    Module *module;
    Map layouts, offsets, names, declarations, functions, bindings, inventions;
    Map taken_arms, host_rows, file_texts;
    struct TemplateState *templates;
    VECTOR(PendingFunction) pending; // by Function.index
    VECTOR(int) wanted;              // the order in which they are lowered
    int64_t capture_count;
    const Layout *integer, *boolean;
    Body body;
} Lowering;

// A call with its arguments evaluated.
typedef struct {
    CXCursor cursor;
    CXCursor callee;            // the expression before the arguments, or null
    CXCursor declaration;       // null when the callee is not resolved
    const TemplateScope *scope; // the callee's, if it is an open template
    CursorList parameters;      // of a closure that is called through a template's parameter
    const char *name;
    const Location *location;
    OperandList arguments;          // a method's object comes first; a constructor has none
    VECTOR(const Layout *) written; // each argument's type before any implicit conversion
    Register target;                // the pointer or closure that is called, or NO_REGISTER
    bool has_object, is_constructor, is_library;
    const Layout *result; // is_reference tells whether the call yields a place
    Register destination; // where a record result goes; use call_destination()
} Call;

// cursors.c
CursorList cursor_children(Lowering *lowering, CXCursor cursor);
CursorList cursor_operands(Lowering *lowering, CXCursor cursor); // the children that are expressions
CursorList cursor_parameters(Lowering *lowering, CXCursor function);
CursorList cursor_overloads(Lowering *lowering, CXCursor overloads);
// These are NULL outside the user's files.
const Token *cursor_first_token(Lowering *lowering, CXCursor cursor);
const Token *cursor_member_token(Lowering *lowering, CXCursor member);
CXCursor cursor_strip(Lowering *lowering, CXCursor cursor); // without parentheses and implicit casts
CXCursor cursor_initializer(Lowering *lowering, CXCursor declaration);
const void *cursor_identity(CXCursor declaration);
const char *cursor_spelling(Lowering *lowering, CXCursor cursor);
const char *cursor_qualified_name(Lowering *lowering, CXCursor declaration);
const char *cursor_linkage(Lowering *lowering, CXCursor declaration); // NULL unless other files can name it
const char *cursor_symbol_name(Lowering *lowering,
                               CXCursor declaration); // after a `?` if repair invented it
const char *cursor_last_word(Lowering *lowering, CXCursor cursor);
const char *cursor_source(Lowering *lowering, CXCursor cursor);
const char *argument_source(Lowering *lowering, CXCursor call,
                            CXCursor argument); // NULL if it is not written there
const Location *cursor_location(Lowering *lowering, CXCursor cursor);
const Location *cursor_name_location(Lowering *lowering, CXCursor cursor);
const Location *cursor_end_location(Lowering *lowering, CXCursor cursor);
void cursor_record_site(Lowering *lowering, CXCursor cursor);
bool cursor_is_users(Lowering *lowering, CXCursor declaration);
bool cursor_is_library(Lowering *lowering, CXCursor declaration); // known by its name, and never by its body
bool cursor_holds(CXCursor cursor, enum CXCursorKind kind);       // is or contains one
bool cursor_is_broken(Lowering *lowering, CXCursor expression);   // what clang kept of one with an error
bool cursor_is_constexpr(Lowering *lowering, CXCursor declaration); // as it is written
bool cursor_is_union(CXCursor declaration);
bool cursor_is_function(CXCursor cursor);
bool cursor_mentions_invention(Lowering *lowering, CXCursor cursor);
bool cursor_constant(Lowering *lowering, CXCursor expression, int64_t *value);
const char *take_string(Lowering *lowering, CXString string);

// layout.c
const Layout *layout_as_written(Lowering *lowering, CXType type);
const Layout *layout_of(Lowering *lowering, CXType type); // with the current template's arguments put in
int64_t layout_alignment(Lowering *lowering, const Layout *layout);
void layout_size_array(Layout *layout);
void layout_describe_library(Lowering *lowering, Layout *layout);
const Layout *layout_member_type(Lowering *lowering, const Layout *layout, CXCursor member);
// What an initializer names it by: a field itself, or a base's class.
CXCursor layout_member_name(Lowering *lowering, const Layout *layout, CXCursor member);
const Layout *layout_template_type(Lowering *lowering, const Layout *layout, unsigned index);
// The class or base of it that this declares, or NULL.
const Layout *layout_base(Lowering *lowering, const Layout *derived, CXCursor base_class, int64_t *offset);
const Layout *layout_of_value(Lowering *lowering,
                              CXCursor expression); // arrays decay, references are dropped
const Layout *layout_element(Lowering *lowering, const Layout *layout); // of a pointer, reference or array
const Layout *layout_decayed(Lowering *lowering, const Layout *layout);
const Layout *layout_referred(Lowering *lowering, const Layout *layout); // itself unless it is a reference
const char *layout_spelling(Lowering *lowering, const Layout *layout);
const Contents *layout_contents(Lowering *lowering, const Layout *layout);
bool layout_is_empty(Lowering *lowering, const Layout *layout); // a class with no data
FieldList layout_named_fields(Lowering *lowering, const Layout *layout, const char *name);
CursorList layout_members(Lowering *lowering, const Layout *layout); // bases, then fields
CursorList layout_methods(Lowering *lowering, const Layout *layout); // of a class that clang has made
// These are negative when unknown.
int64_t layout_member_offset(Lowering *lowering, const Layout *layout, CXCursor member);
int64_t layout_base_offset(Lowering *lowering, const Layout *derived, CXCursor base_class);
int64_t layout_template_integer(const Layout *layout, unsigned index);

// emit.c
Register emit(Lowering *lowering, Instruction instruction, const Register *operands, size_t count);
Register emit_constant(Lowering *lowering, Scalar type, int64_t number);
Register emit_symbol(Lowering *lowering, Scalar type, const char *name);
Register emit_builtin(Lowering *lowering, Operator builtin, int axis);
Register emit_unary(Lowering *lowering, Operator operation, Scalar type, Register operand);
Register emit_binary(Lowering *lowering, Operator operation, Scalar type, Register left, Register right);
Register emit_select(Lowering *lowering, Scalar type, Register condition, Register yes, Register no);
Register emit_opaque(Lowering *lowering, Scalar type, const char *name, const Register *operands,
                     size_t count);
Register emit_offset(Lowering *lowering, Register address, int64_t offset);
Register emit_element(Lowering *lowering, Register address, Register index, int64_t size);
Register emit_address(Lowering *lowering, const Variable *variable);
Register emit_load(Lowering *lowering, Scalar type, Register address, const Location *location);
void emit_store(Lowering *lowering, Scalar type, Register address, Register value, const Location *location);
Register emit_convert(Lowering *lowering, Register value, Scalar to);
int new_block(Lowering *lowering);
void emit_jump(Lowering *lowering, int target);  // then carries on in a block that nothing reaches
void emit_enter(Lowering *lowering, int target); // jumps there and carries on there
void emit_branch(Lowering *lowering, Register condition, int yes, int no, const Location *location);
void emit_end(Lowering *lowering, Ending ending, Register value, const Location *location);

// operand.c
Operand make_value(Register value, const Layout *layout);
Operand make_place(Register address, const Layout *layout);
Operand make_temporary(Lowering *lowering, const Layout *layout);
Operand make_unknown(Lowering *lowering, const Layout *layout, Register digest, const Location *location);
Register operand_value(Lowering *lowering, Operand operand, const Location *location);
Register operand_address(Lowering *lowering, Operand operand);
Operand operand_convert(Lowering *lowering, Operand operand, const Layout *to, const Location *location);
void operand_assign(Lowering *lowering, Operand target, Operand source, const Location *location);
void operand_fill(Lowering *lowering, Operand target, Register digest, const Location *location);
Operand operand_member(Lowering *lowering, Operand object, CXCursor member);

// variable.c
Variable *new_variable(Lowering *lowering, const char *name, const Layout *layout);
const Binding *find_binding(Lowering *lowering, CXCursor declaration);
Binding *bind_local(Lowering *lowering, CXCursor declaration, const Layout *layout);
Operand binding_place(Lowering *lowering, const Binding *binding);
bool is_declared_auto(Lowering *lowering, CXCursor variable);
Operand lower_variable_use(Lowering *lowering, CXCursor use, CXCursor declaration);
void lower_static_initializer(Lowering *lowering, CXCursor variable);
void lower_declaration(Lowering *lowering, CXCursor declaration);
void leave_scopes(Lowering *lowering, size_t live_count, const Location *location);

// expression.c, member.c, operator.c and conditional.c
Operand lower_expression(Lowering *lowering, CXCursor cursor);
Register lower_value(Lowering *lowering, CXCursor cursor);
Operand lower_unknown(Lowering *lowering, CXCursor cursor);
Operand lower_member(Lowering *lowering, CXCursor cursor);
Operand lower_subscript(Lowering *lowering, CXCursor cursor);
Operand lower_member_object(Lowering *lowering, CXCursor member);
Operand lower_member_of(Lowering *lowering, Operand object, CXCursor member, CXCursor cursor);
Register lower_this(Lowering *lowering);
void lower_condition(Lowering *lowering, CXCursor cursor, int yes, int no);
Operand lower_unary(Lowering *lowering, CXCursor cursor);
Operand lower_binary(Lowering *lowering, CXCursor cursor);
bool lower_unresolved_operator(Lowering *lowering, CXCursor cursor, Operand *result);
bool lower_invented_operator(Lowering *lowering, Call *call, Operand *result);
const Layout *common_type(Lowering *lowering, const Layout *left, const Layout *right);
Operand lower_conditional(Lowering *lowering, CXCursor cursor);
Operand lower_lvalue(Lowering *lowering, CXCursor cursor); // `c ? a : b` is one of the two, and no copy
Register lower_referent(Lowering *lowering, CXCursor cursor, const Layout *reference); // its address
Operand lower_arithmetic(Lowering *lowering, enum CXBinaryOperatorKind kind, Operand left, Operand right,
                         const Layout *result, const Location *location);

// object.c
void lower_initialize(Lowering *lowering, Operand target, CXCursor initializer);
void lower_initialize_list(Lowering *lowering, Operand target, CursorList items, const Location *location);
void lower_default_construction(Lowering *lowering, Operand object, const Location *location);
void lower_initialize_member(Lowering *lowering, Operand object, CXCursor member, CXCursor initializer);
void lower_default_member(Lowering *lowering, Operand object, CXCursor member);
void lower_zeros(Lowering *lowering, Operand target, const Location *location);
void lower_default_members(Lowering *lowering, Operand object, const CursorList *skipped);
void note_temporary(Lowering *lowering, CXCursor expression, Operand object);
void lower_destroy(Lowering *lowering, Operand object, const Location *location);
Operand lower_new(Lowering *lowering, CXCursor cursor);
Operand lower_delete(Lowering *lowering, CXCursor cursor);

// call.c and callee.c
Operand lower_call(Lowering *lowering, CXCursor cursor, Register destination);
Operand lower_resolved_call(Lowering *lowering, Call *call);
bool is_broken_call(Lowering *lowering, CXCursor cursor, CursorList operands);
Call call_start(CXCursor cursor, const Location *location);
void call_set_target(Lowering *lowering, Call *call, Operand callee); // a pointer or a closure
void call_add_argument(Lowering *lowering, Call *call, Operand argument, const Layout *written);
Operand call_destination(Lowering *lowering, Call *call);
Register call_value(Lowering *lowering, const Call *call, size_t index, int64_t fallback);
int64_t call_template_integer(Lowering *lowering, const Call *call, unsigned index); // negative when unknown
const Layout *call_parameter(Lowering *lowering, const Call *call, size_t index);
Operand emit_call(Lowering *lowering, Call *call, Function *function);

// As host_call_named, which searches the whole table each time.
const HostCall *host_row(Lowering *lowering, const char *name);
// A call by name alone. Pointer arguments are read, and written as well if `writes` is set.
Register emit_named_call(Lowering *lowering, const char *name, Scalar result, const Register *arguments,
                         size_t count, bool writes, const Location *location);

// Each of these returns false, having emitted nothing, when the call is not one of its own.
bool lower_device_call(Lowering *lowering, Call *call, Operand *result); // device_library.c
bool lower_launch_call(Lowering *lowering, Call *call, Operand *result); // launch.c
bool lower_launch_syntax(Lowering *lowering, CXCursor cursor);           // launch.c

// group.c
Register emit_thread_rank(Lowering *lowering);
Register emit_varying(Lowering *lowering, Scalar type, Register input);

// tuples.c
const char *standard_name(const char *name);
OpenMemberList tuple_parts(Lowering *lowering, const Layout *layout); // none for any other type
bool tuple_construct(Lowering *lowering, Operand whole, OperandList values, const Location *location);
bool tuple_assign(Lowering *lowering, Operand target, Operand source, const Location *location);
bool lower_tuple_call(Lowering *lowering, Call *call, Operand *result);
void bind_structured_names(Lowering *lowering, CXCursor declaration, Operand whole);

// standard_calls.c
bool lower_local_copy(Lowering *lowering, Call *call, Operand *result);
bool lower_standard_call(Lowering *lowering, Call *call, Operand *result);
bool lower_unknown_container(Lowering *lowering, Operand object, const char *method, const Operand *index,
                             Operand *result);

// indirect.c
CXCursor callee_behind_aliases(Lowering *lowering, CXCursor callee);
bool lower_table_element(Lowering *lowering, CXCursor table, CXCursor index, Operand *result);
void store_overrides(Lowering *lowering, Operand object);
Register load_override(Lowering *lowering, const Call *call); // NO_REGISTER unless the call is virtual

// The rest, each in the file of its name.
void lower_assembly(Lowering *lowering, CXCursor cursor);
bool lower_broken_launch(Lowering *lowering, CXCursor cursor, Operand *result);
Operand lower_lambda(Lowering *lowering, CXCursor cursor);
void lower_statement(Lowering *lowering, CXCursor cursor);
void lower_loop(Lowering *lowering, CXCursor cursor);

// request.c. A request returns NULL when the body is out of sight.
Function *request_function(Lowering *lowering, CXCursor declaration);
Function *request_function_in(Lowering *lowering, CXCursor declaration, const TemplateScope *scope);
// Has a template lowered if nothing instantiates it, or once more if an arm of it is never taken.
void request_open_template(Lowering *lowering, int index);
void request_untaken_arms(Lowering *lowering, int index);
void request_functions_within(Lowering *lowering, CXCursor scope);
// A function that calls one of CUDA's, and so can be reached through a pointer to it; or NULL.
Function *request_forwarder(Lowering *lowering, CXCursor mention, CXCursor declaration);
Function *request_lambda(Lowering *lowering, CXCursor lambda);

// function.c
CXCursor lambda_signature(CXCursor lambda);
void lower_function(Lowering *lowering, PendingFunction pending);
bool enter_nesting(Lowering *lowering); // false once the limit is hit; otherwise decrement body.depth later

#endif
