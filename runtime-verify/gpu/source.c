// Writes the translation units that stand in for a finding's file.
#include "runtime-verify/gpu/source.h"

#include <errno.h>
#include <string.h>

#include "runtime-verify/findings/findings.h"
#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"

static const json_t *source_member(const json_t *replay, const char *name)
{
    return json_object_get(json_object_get(replay, "source"), name);
}

static const char *item_text(const json_t *array, size_t index)
{
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

SourceEntryKind source_entry_kind(const json_t *replay)
{
    static const char *const names[] = {[ENTRY_KERNEL] = "kernel",
                                        [ENTRY_DEVICE_FUNCTION] = "device",
                                        [ENTRY_HOST_FUNCTION] = "host",
                                        [ENTRY_MAIN] = "main"};
    for (SourceEntryKind kind = ENTRY_KERNEL; kind <= ENTRY_MAIN; kind++)
        if (text_equal(json_string_value(source_member(replay, "kind")), names[kind]))
            return kind;
    return ENTRY_NONE;
}

static void append_line_directive(Text *text, const json_t *piece)
{
    text_append(text, "#line %lld \"", member_integer(piece, "line"));
    for (const char *next = member_text(piece, "file", ""); *next; next++)
        text_append(text, strchr("\"\\\n\r", *next) ? "\\%03o" : "%c", *next);
    text_append(text, "\"\n");
}

static bool is_of_pytorch(const char *header)
{
    return text_starts_with(header, "ATen/") || text_starts_with(header, "c10/") ||
           text_starts_with(header, "torch/") || text_starts_with(header, "THC/");
}

// These need OpenGL's development files, and declare nothing for device code.
static bool is_of_graphics(const char *header)
{
    return text_starts_with(header, "GL/") || text_equal(header, "cuda_gl_interop.h");
}

static bool includes_pytorch(const json_t *replay)
{
    const json_t *includes = source_member(replay, "includes");
    for (size_t i = 0; i < json_array_size(includes); i++)
        if (is_of_pytorch(item_text(includes, i)))
            return true;
    return false;
}

// An extension's build gets this folder from Python, so few of its users name it to tpcheck.
static const char *find_pytorch_headers(const Toolkit *toolkit, const json_t *replay)
{
    if (!includes_pytorch(replay))
        return NULL;
    Arena *arena = toolkit->arena;
    Subprocess python = {.folder = toolkit->scratch,
                         .output = toolkit_scratch_file(toolkit, "pytorch"),
                         .errors = "/dev/null"};
    arguments_add(arena, &python.arguments, "python3", "-c",
                  "import importlib.util; print(importlib.util.find_spec('torch').origin, end='')", NULL);
    pid_t process = subprocess_start(arena, &python);
    const char *origin =
        process >= 0 && subprocess_wait(process) == 0 ? file_read(arena, python.output, NULL) : NULL;
    return origin && !strpbrk(origin, "$`\"") ? path_join(arena, path_folder(arena, origin), "include")
                                              : NULL;
}

static const char *cut_out_text(Arena *arena, const json_t *replay)
{
    Text text = {.arena = arena};
    const json_t *includes = source_member(replay, "includes"), *pieces = source_member(replay, "pieces");
    bool is_on_device = source_entry_kind(replay) <= ENTRY_DEVICE_FUNCTION;
    for (size_t i = 0; i < json_array_size(includes); i++) {
        const char *name = item_text(includes, i);
        if (is_on_device && is_of_graphics(name))
            continue;
        if (is_on_device && is_of_pytorch(name) && !text_ends_with(name, ".cuh"))
            name = "pytorch_for_kernels.h";
        text_append(&text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", name, name);
    }
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        const json_t *piece = json_array_get(pieces, i);
        if (member_integer(piece, "line") > 0)
            append_line_directive(&text, piece);
        text_append(&text, "%s\n", member_text(piece, "text", ""));
    }
    return json_array_size(pieces) ? text_string(&text) : NULL;
}

// The function is named from inside its namespace, as its own default arguments are.
static const char *with_entry(Arena *arena, const json_t *replay, const char *code, const char *address)
{
    SourceEntryKind kind = source_entry_kind(replay);
    if (kind == ENTRY_MAIN)
        return code;
    Text text = {.arena = arena};
    text_append(&text, "#define main tpv_own_main\n%s\n#undef main\n#line 1 \"/usr/include/tpverify\"\n",
                code);
    if (kind != ENTRY_KERNEL)
        text_append(&text, "%s#include \"made_up.h\"\n",
                    kind == ENTRY_DEVICE_FUNCTION ? "#define TPV_ON_DEVICE\n" : "");
    const json_t *scopes = source_member(replay, "namespaces");
    for (size_t i = 0; i < json_array_size(scopes); i++)
        text_append(&text, "namespace %s {\n", item_text(scopes, i));
    text_append(&text,
                kind == ENTRY_KERNEL ? "void *tpv_instance() { return (void *)%s; }\n" : "TPV_CALL(%s)\n",
                address);
    for (size_t i = 0; i < json_array_size(scopes); i++)
        text_append(&text, "}\n");
    return text_string(&text);
}

static void add_forms(Arena *arena, const json_t *replay, const char *code, bool is_cut_out,
                      SourceForms *forms)
{
    const json_t *names = source_member(replay, "names");
    const char *type = json_string_value(source_member(replay, "type"));
    SourceEntryKind kind = source_entry_kind(replay);
    SourceForm form = {.is_cut_out = is_cut_out,
                       .is_invented =
                           kind == ENTRY_DEVICE_FUNCTION || json_is_true(source_member(replay, "open"))};
    for (size_t i = 0; i < json_array_size(names); i++) {
        form.name = item_text(names, i);
        form.is_invented |= i > 0;
        form.text = with_entry(arena, replay, code, text_format(arena, "&%s", form.name));
        VECTOR_PUSH(arena, *forms, form);
        if (i > 0 || !type || kind == ENTRY_MAIN)
            continue;
        // The type tells overloads apart.
        form.text =
            with_entry(arena, replay, code,
                       kind == ENTRY_KERNEL ? text_format(arena, "(__typeof__(%s) *)&%s", type, form.name)
                                            : text_format(arena, "tpv::pick<%s>(&%s)", type, form.name));
        VECTOR_PUSH(arena, *forms, form);
    }
}

SourceForms source_forms(Arena *arena, const char *root, const json_t *replay, bool wants_whole_file)
{
    SourceForms forms = {0};
    const json_t *unit = json_object_get(replay, "unit");
    if (source_entry_kind(replay) == ENTRY_NONE)
        return forms;
    const char *path = path_join(arena, root, member_text(unit, "file", "")),
               *cut_out = cut_out_text(arena, replay);
    if (wants_whole_file && !toolkit_check_unit(arena, root, unit))
        add_forms(arena, replay, text_format(arena, "#include \"%s\"", path), false, &forms);
    if (cut_out && !toolkit_check_flags(arena, unit))
        add_forms(arena, replay, cut_out, true, &forms);
    return forms;
}

// A cut-out has its macros in its text, but for those of the command line.
const char *source_arguments(const Toolkit *toolkit, const json_t *replay, const SourceForm *form,
                             unsigned capability, StringList *arguments)
{
    Arena *arena = toolkit->arena;
    const json_t *unit = json_object_get(replay, "unit");
    const char *path = toolkit_scratch_file(toolkit, "tpv_unit.cu");
    if (!file_replace(arena, path, form->text, strlen(form->text)))
        return text_format(arena, "cannot write a temporary file: %s", strerror(errno));
    StringList given =
        toolkit_unit_arguments(toolkit, unit, toolkit_architecture(arena, unit, capability), path);
    bool needs_cxx17 = source_entry_kind(replay) == ENTRY_DEVICE_FUNCTION ||
                       source_entry_kind(replay) == ENTRY_HOST_FUNCTION;
    *arguments = (StringList){0};
    for (size_t i = 0; i < given.count; i++) {
        const char *flag = given.items[i];
        bool is_old = strstr(flag, "-std=") && (text_ends_with(flag, "++03") ||
                                                text_ends_with(flag, "++11") || text_ends_with(flag, "++14"));
        if (form->is_cut_out && text_equal(flag, "-include") && i + 1 < given.count &&
            !path_below(given.items[i + 1], toolkit->scratch))
            i++;
        else
            VECTOR_PUSH(arena, *arguments, needs_cxx17 && is_old ? "-std=c++17" : flag);
    }
    const char *pytorch = form->is_cut_out && source_entry_kind(replay) <= ENTRY_DEVICE_FUNCTION
                              ? find_pytorch_headers(toolkit, replay)
                              : NULL;
    arguments_add(arena, arguments, "-I", toolkit->scratch, pytorch ? "-isystem" : NULL, pytorch, NULL);
    return NULL;
}

const char *source_rejection(Arena *arena, const json_t *replay, const SourceForm *form, const char *error)
{
    if (form->is_cut_out && source_entry_kind(replay) == ENTRY_HOST_FUNCTION && includes_pytorch(replay))
        return text_format(arena, "'%s' is host code for PyTorch, whose tensors cannot be made up",
                           form->name);
    // nvcc quotes the names in its messages.
    for (const char *next = error; form->is_cut_out && (next = strchr(next, '"')); next++) {
        const char *name = text_copy_bytes(arena, next + 1, strcspn(next + 1, "\""));
        const char *cause = member_text(source_member(replay, "invented"), name, NULL);
        if (cause)
            return text_format(arena, "'%s' depends on '%s', which no header in sight declares", form->name,
                               cause);
    }
    return text_format(arena, "nvcc rejects '%s'%s: %s", form->name,
                       form->is_cut_out ? " even when cut out" : "", error);
}

const char *source_note(Arena *arena, const json_t *replay, const SourceForm *form)
{
    SourceEntryKind kind = source_entry_kind(replay);
    const char *use = kind == ENTRY_HOST_FUNCTION     ? "called with made-up arguments"
                      : kind == ENTRY_DEVICE_FUNCTION ? "called from a made-up kernel"
                      : form->is_invented             ? "instantiated so"
                                                      : "";
    if (!*use && !form->is_cut_out)
        return "";
    return text_format(arena, " ('%s' was %s%s%s)", form->name, form->is_cut_out ? "cut out of its file" : "",
                       form->is_cut_out && *use ? " and " : "", use);
}
