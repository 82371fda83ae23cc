// Vectors, strings, arrays and spans as a pointer and a count. A vector keeps one address however it grows.
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/host_library_models.h"

enum { LONGEST_LIST = 16 };

static const Layout *element_of(Lowering *lowering, Operand container)
{
    return layout_template_type(lowering, container.layout, 0);
}

static Register number(Lowering *lowering, int64_t value)
{
    return emit_constant(lowering, LONG_SCALAR, value);
}

static Register count_of(Lowering *lowering, Operand container, const Location *location)
{
    LibraryModel model = model_of(lowering, container.layout);
    if (model == MODEL_ARRAY || container.layout->size <= SECOND_WORD)
        return number(lowering, layout_template_integer(container.layout, 1));
    return emit_load(lowering, LONG_SCALAR, emit_offset(lowering, container.reg, SECOND_WORD), location);
}

static void set_count(Lowering *lowering, Operand container, Register count, const Location *location)
{
    if (container.layout->size > SECOND_WORD)
        emit_store(lowering, LONG_SCALAR, emit_offset(lowering, container.reg, SECOND_WORD), count, location);
}

Operand host_library_list(Lowering *lowering, Operand array, const Layout *layout)
{
    Operand list = make_temporary(lowering, layout);
    emit_store(lowering, POINTER_SCALAR, list.reg, array.reg, NULL);
    set_count(lowering, list, number(lowering, array.layout->count), NULL);
    return list;
}

bool container_range(Lowering *lowering, Operand container, Register *first, Register *count)
{
    LibraryModel model = model_of(lowering, container.layout);
    if (container.layout->kind == LAYOUT_ARRAY) {
        *first = container.reg;
        *count = number(lowering, container.layout->count);
        return true;
    }
    if (model == MODEL_NONE || model > MODEL_ARRAY)
        return false;
    *first = pointer_within(lowering, container, NULL);
    *count = count_of(lowering, container, NULL);
    return true;
}

// A project's own allocator gives whatever kind of memory its class asks CUDA for.
static MemoryKind memory_of(Lowering *lowering, Operand container)
{
    LibraryModel model = model_of(lowering, container.layout);
    if (model != MODEL_VECTOR)
        return model == MODEL_DEVICE_VECTOR ? MEMORY_DEVICE
               : model == MODEL_STRING      ? MEMORY_PAGEABLE
                                            : MEMORY_UNKNOWN;
    const Layout *allocator = layout_template_type(lowering, container.layout, 1);
    if (text_equal(allocator->name, "std::allocator"))
        return MEMORY_PAGEABLE;
    if (allocator->is_library)
        return strstr(layout_spelling(lowering, allocator), "pinned") ? MEMORY_PINNED : MEMORY_UNKNOWN;
    CXCursor declaration = clang_getTypeDeclaration(allocator->type);
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    const HostCall *allocation =
        find_cuda_call(clang_Cursor_isNull(pattern) ? declaration : pattern, ACTION_ALLOCATE);
    return allocation ? allocation->memory : MEMORY_UNKNOWN;
}

static const char *allocator_name(MemoryKind memory, const char *verb, Arena *arena)
{
    static const char *const classes[] = {
        [MEMORY_UNKNOWN] = "std::allocator_traits",
        [MEMORY_PAGEABLE] = "std::allocator",
        [MEMORY_PINNED] = "thrust::universal_host_pinned_allocator",
        [MEMORY_MANAGED] = "thrust::universal_allocator",
        [MEMORY_DEVICE] = "thrust::device_allocator",
        [MEMORY_POOLED] = "thrust::device_allocator",
    };
    return text_format(arena, "%s::%s", classes[memory], verb);
}

static void call_named(Lowering *lowering, const char *name, Register argument, const Location *location)
{
    emit_named_call(lowering, name, VOID_SCALAR, &argument, argument != NO_REGISTER, false, location);
}

// Growing past what fits moves the elements, and so frees the buffer that they were in.
static void make_room(ModelCall *use, Register count)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    if (use->model != MODEL_VECTOR || use->object.layout->size <= THIRD_WORD ||
        element_of(lowering, use->object)->scalar.kind == SCALAR_POINTER)
        return;
    Register place = emit_offset(lowering, use->object.reg, THIRD_WORD);
    Register capacity = emit_load(lowering, LONG_SCALAR, place, location);
    Register grows = emit_binary(lowering, OP_LESS, BOOL_SCALAR, capacity, count);
    if (!use->call->is_constructor)
        call_named(lowering, "std::allocator_traits::deallocate",
                   emit_select(lowering, POINTER_SCALAR, grows,
                               pointer_within(lowering, use->object, location),
                               emit_constant(lowering, POINTER_SCALAR, 0)),
                   location);
    emit_store(lowering, LONG_SCALAR, place,
               use->call->is_constructor ? count
                                         : emit_binary(lowering, OP_MAXIMUM, LONG_SCALAR, capacity, count),
               location);
}

void construct_container(Lowering *lowering, Operand container, Register count, const Location *location)
{
    count = count == NO_REGISTER ? number(lowering, 0) : count;
    const char *name = allocator_name(memory_of(lowering, container), "allocate", lowering->arena);
    emit_store(lowering, POINTER_SCALAR, container.reg,
               emit_named_call(lowering, name, POINTER_SCALAR, NULL, 0, false, location), location);
    set_count(lowering, container, count, location);
    if (container.layout->size > THIRD_WORD)
        emit_store(lowering, LONG_SCALAR, emit_offset(lowering, container.reg, THIRD_WORD), count, location);
}

void release_container(Lowering *lowering, Operand container, const Location *location)
{
    bool on_device = model_of(lowering, container.layout) == MODEL_DEVICE_VECTOR;
    call_named(lowering,
               on_device ? "thrust::device_vector::~device_vector" : "std::allocator_traits::deallocate",
               pointer_within(lowering, container, location), location);
}

// What an argument or a pair of them offers as elements.
typedef struct {
    Register first, count; // first is NO_REGISTER if they come from nowhere
    bool on_device;
    int64_t listed; // how many there are, if that is small and known
} ElementSource;

static bool is_position(Lowering *lowering, Operand operand)
{
    return model_of(lowering, operand.layout) == MODEL_ITERATOR || operand.layout->kind == LAYOUT_ARRAY ||
           (operand.layout->kind == LAYOUT_SCALAR && operand.layout->scalar.kind == SCALAR_POINTER);
}

static bool is_on_device(Lowering *lowering, Operand operand)
{
    LibraryModel model = model_of(lowering, operand.layout);
    return model == MODEL_DEVICE_VECTOR ||
           (model == MODEL_ITERATOR && strstr(layout_spelling(lowering, operand.layout), "device_ptr"));
}

static int64_t listed_count(const ModelCall *use, size_t index)
{
    const Layout *written =
        use->call->written.items[(size_t)(use->arguments - use->call->arguments.items) + index];
    return written->kind == LAYOUT_ARRAY && written->count <= LONGEST_LIST ? written->count : 0;
}

static ElementSource source_at(ModelCall *use, size_t index)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    ElementSource source = {NO_REGISTER, NO_REGISTER, false, 0};
    if (index >= use->count)
        return source;
    Operand argument = use->arguments[index];
    source.on_device = is_on_device(lowering, argument);
    if (index + 1 < use->count && is_position(lowering, argument)) {
        source.first = pointer_within(lowering, argument, location);
        Register second = pointer_within(lowering, use->arguments[index + 1], location);
        source.count =
            !is_position(lowering, use->arguments[index + 1])
                ? second
                : emit_binary(lowering, OP_DIVIDE, LONG_SCALAR,
                              emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR, second, source.first),
                              number(lowering, element_of(lowering, use->object)->size));
    } else if (container_range(lowering, argument, &source.first, &source.count)) {
        source.listed = listed_count(use, index);
    } else if (argument.layout->kind == LAYOUT_SCALAR && argument.layout->scalar.kind == SCALAR_INTEGER) {
        source.count = operand_value(lowering, argument, location);
    }
    return source;
}

// Fills the container, from the element at `start` on.
static void copy_from(ModelCall *use, ElementSource source, Register start)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    const Layout *element = element_of(lowering, use->object);
    if (use->model == MODEL_DEVICE_VECTOR || source.on_device)
        call_named(lowering,
                   use->call->is_constructor && use->model == MODEL_DEVICE_VECTOR
                       ? "thrust::device_vector"
                       : "thrust::device_vector::operator=",
                   NO_REGISTER, location);
    Register target =
        emit_element(lowering, pointer_within(lowering, use->object, location), start, element->size);
    for (int64_t i = 0; i < source.listed; i++)
        operand_assign(lowering, make_place(emit_offset(lowering, target, i * element->size), element),
                       make_place(emit_offset(lowering, source.first, i * element->size), element), location);
    Register bytes =
        emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR, source.count, number(lowering, element->size));
    if (source.first == NO_REGISTER)
        emit_named_call(lowering, "bzero", VOID_SCALAR, (Register[]){target, bytes}, 2, false, location);
    else if (source.listed == 0)
        emit_named_call(lowering, "memcpy", VOID_SCALAR, (Register[]){target, source.first, bytes}, 3, false,
                        location);
    Register count = emit_binary(lowering, OP_ADD, LONG_SCALAR, start, source.count);
    make_room(use, count);
    set_count(lowering, use->object, count, location);
}

static bool moves_from_own_kind(const ModelCall *use)
{
    return use->count >= 1 && takes_over(use, 0) &&
           model_of(use->lowering, use->arguments[0].layout) == use->model;
}

static bool take_contents(ModelCall *use)
{
    operand_assign(use->lowering, use->object, make_place(use->arguments[0].reg, use->object.layout),
                   use->call->location);
    forget_ownership(use->lowering, use->arguments[0]);
    return true;
}

static bool construct(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    if (use->model == MODEL_ARRAY)
        return false;
    if (use->model != MODEL_VIEW && moves_from_own_kind(use))
        return take_contents(use);
    ElementSource source = source_at(use, 0);
    if (use->model == MODEL_VIEW) {
        if (source.first == NO_REGISTER)
            return false;
        emit_store(lowering, POINTER_SCALAR, use->object.reg, source.first, use->call->location);
        set_count(lowering, use->object, source.count, use->call->location);
        return true;
    }
    construct_container(lowering, use->object, NO_REGISTER, use->call->location);
    if (source.count != NO_REGISTER)
        copy_from(use, source, number(lowering, 0));
    else if (use->count > 0)
        set_count(lowering, use->object,
                  emit_named_call(lowering, "std::size", LONG_SCALAR, NULL, 0, false, NULL), NULL);
    return true;
}

static bool append(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    const Layout *element = element_of(lowering, use->object);
    Register count = count_of(lowering, use->object, location);
    Operand slot = make_place(
        emit_element(lowering, pointer_within(lowering, use->object, location), count, element->size),
        element);
    bool is_whole = use->count == 1 && (element->kind == LAYOUT_SCALAR ||
                                        text_equal(use->arguments[0].layout->name, element->name));
    if (use->model == MODEL_DEVICE_VECTOR)
        call_named(lowering, "thrust::device_vector::push_back", NO_REGISTER, location);
    else if (is_whole)
        operand_assign(lowering, slot, use->arguments[0], location);
    // The element's constructor is out of sight, and may keep any pointer anywhere in it.
    for (size_t i = 0; i < use->count && !is_whole; i++)
        if (is_position(lowering, use->arguments[i]))
            emit_store(lowering, POINTER_SCALAR,
                       emit_binary(lowering, OP_ADD, POINTER_SCALAR, slot.reg,
                                   emit_symbol(lowering, LONG_SCALAR, "<element>")),
                       pointer_within(lowering, use->arguments[i], location), location);
    count = emit_binary(lowering, OP_ADD, LONG_SCALAR, count, number(lowering, 1));
    make_room(use, count);
    set_count(lowering, use->object, count, location);
    host_library_after_call(lowering, use->call);
    use->result = slot;
    return true;
}

static bool exchange(ModelCall *use)
{
    Operand other = make_place(use->arguments[0].reg, use->object.layout);
    Operand saved = make_temporary(use->lowering, use->object.layout);
    operand_assign(use->lowering, saved, use->object, use->call->location);
    operand_assign(use->lowering, use->object, other, use->call->location);
    operand_assign(use->lowering, other, saved, use->call->location);
    return true;
}

static bool change(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    if (is_method(use, "operator=") && moves_from_own_kind(use)) {
        release_container(lowering, use->object, location);
        return take_contents(use);
    }
    if (is_method(use, "push_back emplace_back"))
        return append(use);
    if (is_method(use, "swap") && use->count == 1)
        return exchange(use);
    if (is_method(use, "resize reserve"))
        make_room(use, call_value(lowering, use->call, 1, 0));
    if (is_method(use, "resize clear")) {
        if (use->model == MODEL_DEVICE_VECTOR && use->count > 0)
            call_named(lowering, "thrust::device_vector::resize", NO_REGISTER, location);
        set_count(lowering, use->object, call_value(lowering, use->call, 1, 0), location);
        return true;
    }
    bool inserts = is_method(use, "insert") && use->count == 3 && use->model != MODEL_STRING;
    ElementSource source = inserts || is_method(use, "operator= assign")
                               ? source_at(use, inserts)
                               : (ElementSource){.count = NO_REGISTER};
    if (source.count == NO_REGISTER)
        return is_method(use, "reserve shrink_to_fit");
    copy_from(use, source, inserts ? count_of(lowering, use->object, location) : number(lowering, 0));
    return !inserts || yield_address(use, pointer_within(lowering, use->object, location));
}

static bool compare(ModelCall *use, Register first, Register count)
{
    Lowering *lowering = use->lowering;
    Register other = NO_REGISTER, other_count = NO_REGISTER;
    if (!container_range(lowering, use->arguments[0], &other, &other_count))
        return false;
    Register bytes = emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR, count,
                                 number(lowering, element_of(lowering, use->object)->size));
    return yield_value(use,
                       emit_named_call(lowering, "memcmp", BOOL_SCALAR, (Register[]){first, other, bytes}, 3,
                                       false, use->call->location));
}

static bool look_up(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    int64_t size = element_of(lowering, use->object)->size;
    if (is_method(use, "size length"))
        return yield_value(use, count_of(lowering, use->object, location));
    if (is_method(use, "size_bytes"))
        return yield_value(use,
                           emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR,
                                       count_of(lowering, use->object, location), number(lowering, size)));
    if (is_method(use, "empty"))
        return yield_value(use, emit_binary(lowering, OP_LESS, BOOL_SCALAR,
                                            count_of(lowering, use->object, location), number(lowering, 1)));
    if (!is_method(
            use,
            "data c_str begin cbegin front end cend back operator[] at operator== operator!= fill subspan"))
        return false;
    Register first = pointer_within(lowering, use->object, location);
    bool holds_pointers = element_of(lowering, use->object)->scalar.kind == SCALAR_POINTER;
    // A vector from elsewhere still shows by its type what kind of memory it has.
    if (use->model != MODEL_STRING && memory_of(lowering, use->object) != MEMORY_UNKNOWN && !holds_pointers)
        call_named(lowering, allocator_name(memory_of(lowering, use->object), "address", lowering->arena),
                   first, location);
    if (is_method(use, "data c_str begin cbegin front"))
        return yield_address(use, first);
    if (is_method(use, "operator[] at subspan") && use->count > 0) {
        yield_address(use, emit_element(lowering, first, call_value(lowering, use->call, 1, 0), size));
        if (is_method(use, "subspan"))
            set_count(lowering, use->result, call_value(lowering, use->call, 2, 0), location);
        return true;
    }
    Register count = count_of(lowering, use->object, location),
             end = emit_element(lowering, first, count, size);
    if (is_method(use, "end cend back"))
        return yield_address(use, is_method(use, "back") ? emit_offset(lowering, end, -size) : end);
    if (is_method(use, "fill"))
        return yield_value(use, emit_named_call(lowering, "std::fill", VOID_SCALAR, (Register[]){first, end},
                                                2, true, location));
    return use->count == 1 && compare(use, first, count);
}

bool lower_container_call(ModelCall *use)
{
    if (use->call->is_constructor)
        return construct(use);
    return look_up(use) || (use->model <= MODEL_DEVICE_VECTOR && change(use));
}
