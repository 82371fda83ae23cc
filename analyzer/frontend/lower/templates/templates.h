// Open templates: those that clang has not instantiated, since nothing uses them or an error stopped it.
//
// Lowering instantiates them itself, with what is known of their arguments. An unknown value is a symbol, and
// an unknown type is a scalar of four bytes. libclang shows little of a dependent type but its spelling, so
// types and constants are read from tokens, and names are looked up here.
#ifndef TPCHECK_FRONTEND_LOWER_TEMPLATES_TEMPLATES_H
#define TPCHECK_FRONTEND_LOWER_TEMPLATES_TEMPLATES_H

#include "frontend/lower/lowering.h"
#include "ir/values.h"

// What some text in a template stands for. A name that cannot be resolved may be either, and has both.
typedef struct {
    const Layout *type;
    Value *value;
} TemplateArgument;
typedef VECTOR(TemplateArgument) TemplateArguments;

// A class or function within a template, with the arguments of its own parameters. Equal scopes are one.
struct TemplateScope {
    const TemplateScope *outer;
    CXCursor declaration;
    int depth; // the number of templates around it, itself included
    StringList names;
    TemplateArguments arguments;
    const Layout *layout; // of a class, once it has been laid out
    Map locals;           // a function's variables and aliases that have been lowered, by name
};

typedef struct TemplateState {
    ValueTable values;
    Map scopes, types, meanings, declarations, members, parameters, open_scopes, explicit_names, printed;
    Map combinations;
    bool is_indexed;
    int depth, guess_depth;
    int64_t steps, earlier_steps; // for this function, and for those before it
} TemplateState;

// scope.c
bool is_in_template(CXCursor cursor);
bool is_class_declaration(CXCursor cursor);
CursorList template_parameters(Lowering *lowering, CXCursor declaration);
TemplateArgument unknown_argument(Lowering *lowering, const char *name);
// Arguments that are missing or empty take their defaults, or are unknown.
const TemplateScope *scope_bind(Lowering *lowering, const TemplateScope *outer, CXCursor declaration,
                                TemplateArguments arguments);
const TemplateScope *scope_open(Lowering *lowering, CXCursor declaration); // NULL outside templates
// The scope of the class or function that declares the member, as it is seen from another.
const TemplateScope *scope_around(Lowering *lowering, const TemplateScope *from, CXCursor member);
// The template that clang instantiated the class or function from, with its arguments; or NULL.
const TemplateScope *scope_of_instantiation(Lowering *lowering, CXCursor declaration);
// For the name of an instantiation with a value that repair made up: its scope with that left open; or NULL.
const TemplateScope *scope_without_inventions(Lowering *lowering, CXCursor name, CXCursor declaration);
TemplateArguments instantiation_arguments(Lowering *lowering, CXCursor declaration);

// lookup.c
typedef struct {
    CursorList declarations;
    const TemplateScope *scope; // of the class that has them
} FoundMembers;
FoundMembers lookup_members(Lowering *lowering, const Layout *layout, const char *name);
#define ANY_CLASS_NAME "<class>" // under which all are listed once more
CursorList lookup_declared(Lowering *lowering, CXCursor owner, const char *name); // in the class itself
CursorList lookup_all(Lowering *lowering, const char *name); // outside classes and functions
CXCursor lookup_global(Lowering *lowering, const TemplateScope *scope, const char *path, const char *name);
void lookup_note_mentions(Lowering *lowering, CXCursor cursor);
void lookup_note_local(Lowering *lowering, CXCursor declaration);

// guess_class.c. Returns NULL unless some class is known to have all that the template asks of its parameter.
const Layout *guess_class(Lowering *lowering, CXCursor declaration, const char *parameter);

// reader.c
typedef struct {
    Lowering *lowering;
    const TemplateScope *scope;
    const Token *at;
    bool in_arguments; // so `>` ends the expression
} TemplateReader;
bool template_take_step(Lowering *lowering); // false past the limits on depth and work
TemplateReader reader_of_text(Lowering *lowering, const TemplateScope *scope, const char *text);
TemplateArgument read_template_argument(TemplateReader *reader);
TemplateArgument read_template_operand(TemplateReader *reader);
TemplateArguments read_template_arguments(TemplateReader *reader); // at `<` or `(`
const Layout *read_type_suffix(TemplateReader *reader, const Layout *type);

// names.c
// Stops before the last `::` if `last` is given, and sets that to the name which follows.
TemplateArgument read_qualified_name(TemplateReader *reader, const Token **last);
// What follows the `=` of a constant or a template's parameter.
TemplateArgument read_initializer(Lowering *lowering, const TemplateScope *scope, CXCursor declaration);
TemplateArgument declaration_meaning(Lowering *lowering, const TemplateScope *scope, CXCursor declaration);

// constant.c
Value *constant_number(Lowering *lowering, int64_t number);
Value *constant_symbol(Lowering *lowering, Scalar type, const char *name);
Value *constant_of(Lowering *lowering, TemplateArgument argument);
Value *constant_unary(Lowering *lowering, const char *sign, Value *operand);
Value *constant_binary(Lowering *lowering, const char *sign, Value *left, Value *right);
Value *constant_choice(Lowering *lowering, Value *condition, Value *yes, Value *no);
Value *constant_of_expression(Lowering *lowering, CXCursor expression);
Operand lower_template_constant(Lowering *lowering, Value *value, const Layout *layout);

// types.c
const Layout *layout_in(Lowering *lowering, const TemplateScope *scope, CXType type);

// results.c: the function may be a lambda
const Layout *layout_of_result(Lowering *lowering, const TemplateScope *scope, CXCursor function);
const Layout *layout_unknown(Lowering *lowering, const char *spelling);
const Layout *layout_of_keywords(Lowering *lowering, const Token **at);   // NULL if no such type starts there
const Layout *layout_canonical(Lowering *lowering, const Layout *layout); // one for each type
const Layout *layout_pointer(Lowering *lowering, const Layout *element, bool is_reference);
const Layout *layout_array(Lowering *lowering, const Layout *element, int64_t count);
const Layout *layout_qualified(Lowering *lowering, const Layout *layout, bool is_const, bool is_volatile);
const Layout *layout_closure(Lowering *lowering, CXCursor lambda);
void layout_update_qualified(Lowering *lowering, const Layout *layout);
const char *arguments_spelling(Lowering *lowering, TemplateArguments arguments);

// classes.c
const Layout *class_layout(Lowering *lowering, const TemplateScope *scope);
// Chooses among the specializations of a class template, and binds the parameters of the one that fits.
const Layout *class_instantiate(Lowering *lowering, const TemplateScope *outer, CXCursor primary,
                                TemplateArguments arguments);
const TemplateScope *class_scope(Lowering *lowering, const Layout *layout); // NULL outside templates
bool arguments_equal(TemplateArgument left, TemplateArgument right);

// library.c
#define DISABLED_TYPE "<disabled>" // what enable_if gives for a false condition
bool library_trait(Lowering *lowering, const char *name, TemplateArguments arguments,
                   TemplateArgument *result);
const Layout *library_class(Lowering *lowering, const char *name, TemplateArguments arguments);
void library_method_result(Lowering *lowering, Call *call, TemplateArguments written);

// overloads.c
typedef struct {
    FoundMembers candidates;
    TemplateArguments written; // between the angle brackets
} Overloads;
TemplateArguments written_arguments(Lowering *lowering, CXCursor name);
// Sets the call's declaration and scope from its arguments, and adds those that have defaults.
void choose_overload(Lowering *lowering, Call *call, Overloads overloads);
// The function that a name with no arguments stands for, such as a kernel in a launch; or NULL.
Function *choose_named_function(Lowering *lowering, CXCursor name, CXCursor overloads);
// Calls a method or constructor by name. Returns false, having emitted nothing, if none fits.
bool lower_named_method(Lowering *lowering, Operand object, const char *name, OperandList arguments,
                        const Location *location, Operand *result);

// The same for an operator or another function, which may be a member of the first operand or a free one.
bool lower_named_operator(Lowering *lowering, const char *name, OperandList operands,
                          const Location *location, Operand *result);

// packs.c
bool is_parameter_pack(Lowering *lowering, CXCursor parameter);
void pack_bind(Lowering *lowering, CXCursor parameter, OperandList given, TemplateArguments *arguments);
bool pack_types(const TemplateScope *scope, TemplateArguments *types); // false unless the scope binds a pack
// For `pattern...` and for a fold. Returns false, having emitted nothing, for any other expression.
bool lower_pack_expansion(Lowering *lowering, CXCursor cursor, OperandList *values);

// relevance.c
bool may_be_explicit_instantiation(Lowering *lowering, CXCursor declaration);
// Sets is_idle for the functions that use nothing of CUDA, and name no function that does.
void find_idle_functions(Lowering *lowering);

// novelty.c. True for the first few of a kernel, and then for one with a new argument or a new pair of them.
bool instantiation_is_novel(Lowering *lowering, const Function *pattern, CXCursor definition);

// arms.c
void arms_note_taken(Lowering *lowering, CXCursor condition, const CXCursor *arms, size_t count);
// The conditions of the arms that none of the template's instantiations takes.
CursorList arms_untaken(Lowering *lowering, CXCursor pattern);
// Arguments under which the conditions may go either way; or NULL.
const TemplateScope *arms_open_scope(Lowering *lowering, CursorList conditions, const TemplateScope *example,
                                     bool opens_numbers);

#endif
