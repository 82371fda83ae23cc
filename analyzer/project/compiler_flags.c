// What matters to the check among the flags of nvcc, clang and host compilers.
#include "project/compiler_flags.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/path.h"
#include "support/text.h"
#include "support/words.h"

// Far more than a build has; it ends files that name each other.
enum { MOST_OPTION_FILES = 64 };

// nvcc takes lists with commas where other compilers take one value.
typedef enum { DIALECT_USER, DIALECT_NVCC, DIALECT_HOST } Dialect;

typedef enum {
    FLAG_FOLDER,
    FLAG_SYSTEM_FOLDER,
    FLAG_DEFINE,
    FLAG_UNDEFINE,
    FLAG_INCLUDE,
    FLAG_OPTION_FILE,
    FLAG_LAST_LIST = FLAG_OPTION_FILE,
    FLAG_STANDARD,
    FLAG_ARCHITECTURE,
    FLAG_ARCHITECTURE_LIST,
    FLAG_GENERATE_CODE,
    FLAG_HOST_FLAGS,
    FLAG_LANGUAGE,
    FLAG_TOOLKIT,
    FLAG_IGNORED,
} FlagKind;

// The options that take a value: after a blank or '=', or for the short ones directly.
static const struct {
    FlagKind kind;
    const char *names;
} valued_flags[] = {
    {FLAG_FOLDER, "-I --include-path -iquote --include-directory"},
    {FLAG_SYSTEM_FOLDER, "-isystem --system-include -idirafter"},
    {FLAG_DEFINE, "-D --define-macro"},
    {FLAG_UNDEFINE, "-U --undefine-macro"},
    {FLAG_INCLUDE, "-include --pre-include --include -imacros"},
    {FLAG_OPTION_FILE, "--options-file -optf"},
    {FLAG_STANDARD, "-std --std"},
    {FLAG_ARCHITECTURE, "-arch --gpu-architecture"},
    {FLAG_ARCHITECTURE_LIST, "--cuda-gpu-arch --offload-arch"},
    {FLAG_GENERATE_CODE, "-gencode --generate-code"},
    {FLAG_HOST_FLAGS, "-Xcompiler --compiler-options"},
    {FLAG_LANGUAGE, "-x --x"},
    {FLAG_TOOLKIT, "--cuda-path"},
    {FLAG_IGNORED,
     "-o --output-file -ccbin --compiler-bindir -code --gpu-code -Xptxas --ptxas-options -Xlinker "
     "--linker-options -Xnvlink --nvlink-options -Xarchive --archive-options -Xcudafe -Xfatbin -Xcicc "
     "-maxrregcount --maxrregcount -t --threads -diag-suppress --diag-suppress -diag-error --diag-error "
     "-diag-warn --diag-warn -cudart --cudart -cudadevrt -MF --dependency-output -MT "
     "--dependency-target-name -MQ -MJ -odir --output-directory -keep-dir --keep-dir -L --library-path -l "
     "--library -Xclang -mllvm -Xcuda-ptxas -Xcuda-fatbinary -Xassembler -Xarch_host -target -isysroot "
     "--sysroot -include-pch --param"},
};

// Switches that show in the source only as a macro. The first spelling is the one given back to nvcc.
static const struct {
    const char *macro;
    const char *spellings;
} switches[] = {
    {"-D__CUDACC_RDC__", "-rdc=true --relocatable-device-code=true -dc --device-c -fgpu-rdc -fcuda-rdc"},
    {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1",
     "--default-stream=per-thread -default-stream=per-thread -fgpu-default-stream=per-thread"},
    {"-D__CUDACC_EXTENDED_LAMBDA__",
     "--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda"},
    {"-D__CUDACC_RELAXED_CONSTEXPR__", "--expt-relaxed-constexpr -expt-relaxed-constexpr"},
    {"-D__CUDACC_DEBUG__", "-G --device-debug"},
    {NULL, "-rdc=false --relocatable-device-code=false --default-stream=legacy -default-stream=legacy "
           "--default-stream=null -default-stream=null"},
};

static bool names_hold(const char *names, const char *word, size_t length)
{
    while (*names) {
        size_t size = strcspn(names, " ");
        if (size == length && memcmp(names, word, length) == 0)
            return true;
        names += size + (names[size] == ' ');
    }
    return false;
}

static void fail(FlagReader *reader, const char *message)
{
    if (!reader->error)
        reader->error = message;
}

static void read_words(FlagReader *reader, const StringList *words, size_t index, Dialect dialect);

static const char *unquoted(Arena *arena, const char *value)
{
    size_t length = strlen(value);
    return length > 1 && value[0] == '"' && value[length - 1] == '"'
               ? text_copy_bytes(arena, value + 1, length - 2)
               : value;
}

static void read_option_file(FlagReader *reader, const char *name, Dialect dialect)
{
    Arena *arena = reader->arena;
    const char *path = path_resolve_among(arena, reader->known_paths, reader->directory, name);
    if (++reader->option_files > MOST_OPTION_FILES) {
        fail(reader, text_format(arena, "the option file '%s' includes itself", path));
        return;
    }
    const char *text = file_read(arena, path, NULL);
    StringList words = {0};
    if (!text)
        fail(reader, text_format(arena, "cannot read the option file '%s': %s", path, strerror(errno)));
    else if (!words_split(arena, text, &words))
        fail(reader, text_format(arena, "a quote is not closed in the option file '%s'", path));
    read_words(reader, &words, 0, dialect == DIALECT_HOST ? dialect : DIALECT_NVCC);
}

// Takes "sm_90", "compute_90a" and the like, and gives NULL for "native"; returns false for anything else.
static bool read_architecture(Arena *arena, const char *name, const char **architecture)
{
    const char *digits = strchr(name, '_');
    *architecture = NULL;
    if (!text_starts_with(name, "sm_") && !text_starts_with(name, "compute_") &&
        !text_starts_with(name, "lto_"))
        return names_hold("native all all-major", name, strlen(name));
    size_t length = strspn(++digits, "0123456789");
    if (length < 2 || length > 3)
        return false;
    length += digits[length] == 'a' || digits[length] == 'f';
    *architecture = text_format(arena, "sm_%.*s", (int)length, digits);
    return !isalnum((unsigned char)digits[length]);
}

// Of one generation, sm_100a has more features than sm_100f, and that more than sm_100.
static long architecture_rank(const char *architecture)
{
    char *suffix = NULL;
    long number = strtol(architecture + strlen("sm_"), &suffix, 10);
    return 3 * number + (*suffix == 'a' ? 2 : *suffix == 'f');
}

static void add_architecture(Arena *arena, CompilerFlags *flags, const char *architecture)
{
    if (!architecture || string_list_contains(&flags->architectures, architecture))
        return;
    VECTOR_PUSH(arena, flags->architectures, architecture);
    if (!flags->architecture || architecture_rank(architecture) > architecture_rank(flags->architecture))
        flags->architecture = architecture;
}

static bool read_architectures(FlagReader *reader, FlagKind kind, const char *value)
{
    Arena *arena = reader->arena;
    StringList names =
        kind == FLAG_ARCHITECTURE_LIST ? words_split_list(arena, value) : (StringList){&value, 1, 1};
    bool is_valid = true;
    FOR_EACH (name, names) {
        const char *architecture = NULL;
        is_valid &= read_architecture(arena, *name, &architecture);
        if (kind == FLAG_ARCHITECTURE)
            reader->last_arch = architecture;
        else
            VECTOR_PUSH(arena, reader->other_architectures, architecture);
    }
    reader->flags.architecture = NULL;
    reader->flags.architectures = (StringList){0};
    add_architecture(arena, &reader->flags, reader->last_arch);
    FOR_EACH (architecture, reader->other_architectures)
        add_architecture(arena, &reader->flags, *architecture);
    return is_valid;
}

static void read_standard(FlagReader *reader, const char *value, Dialect dialect)
{
    const char *year = strstr(value, "++");
    if (year && (text_starts_with(value, "c++") || text_starts_with(value, "gnu++")) &&
        names_hold("98 03 0x 11 1y 14 1z 17 2a 20 2b 23 2c 26", year + 2, strlen(year + 2)))
        reader->flags.standard = value;
    else if (dialect == DIALECT_USER) // a build's C files have a standard of C, and are read as C++ anyway
        fail(reader, text_format(reader->arena, "-std takes a standard such as c++17, not '%s'", value));
}

static void read_host_flags(FlagReader *reader, const char *value)
{
    StringList words = {0};
    StringList items = words_split_list(reader->arena, unquoted(reader->arena, value));
    FOR_EACH (item, items)
        words_split(reader->arena, *item, &words);
    size_t operand_count = reader->operands.count;
    read_words(reader, &words, 0, DIALECT_HOST);
    reader->operands.count = operand_count;
}

static void apply(FlagReader *reader, FlagKind kind, const char *value, Dialect dialect)
{
    Arena *arena = reader->arena;
    CompilerFlags *flags = &reader->flags;
    const char *name = unquoted(arena, value), *target = strstr(value, "arch=");
    switch (kind) {
    case FLAG_FOLDER:
        VECTOR_PUSH(arena, flags->folders,
                    path_resolve_among(arena, reader->known_paths, reader->directory, name));
        break;
    case FLAG_SYSTEM_FOLDER:
        VECTOR_PUSH(arena, flags->system_folders,
                    path_resolve_among(arena, reader->known_paths, reader->directory, name));
        break;
    case FLAG_DEFINE:
    case FLAG_UNDEFINE:
        VECTOR_PUSH(arena, flags->macros, text_format(arena, "-%c%s", kind == FLAG_DEFINE ? 'D' : 'U', name));
        break;
    case FLAG_INCLUDE: {
        const char *path = path_resolve_among(arena, reader->known_paths, reader->directory, name);
        VECTOR_PUSH(arena, flags->forced_includes, file_is_regular(path) ? path : name);
        break;
    }
    case FLAG_OPTION_FILE:
        read_option_file(reader, name, dialect);
        break;
    case FLAG_STANDARD:
        read_standard(reader, value, dialect);
        break;
    case FLAG_ARCHITECTURE:
    case FLAG_ARCHITECTURE_LIST:
    case FLAG_GENERATE_CODE:
        if (!read_architectures(reader, kind, target ? target + strlen("arch=") : name) &&
            dialect == DIALECT_USER)
            fail(reader, text_format(arena, "'%s' names no GPU architecture; one is sm_90", value));
        break;
    case FLAG_HOST_FLAGS:
        read_host_flags(reader, value);
        break;
    case FLAG_LANGUAGE:
        reader->is_cuda = text_equal(value, "cu") || text_equal(value, "cuda");
        break;
    case FLAG_TOOLKIT:
        flags->toolkit = path_resolve_among(arena, reader->known_paths, reader->directory, name);
        break;
    case FLAG_IGNORED:
        break;
    }
}

static bool find_valued(const char *word, FlagKind *kind, const char **value)
{
    size_t lengths[] = {strcspn(word, "="), strlen("-isystem"), strlen("-iquote"), strlen("-I")};
    for (size_t attempt = 0; attempt < COUNT_OF(lengths); attempt++)
        for (size_t i = 0; i < COUNT_OF(valued_flags); i++) {
            size_t length = lengths[attempt];
            *kind = valued_flags[i].kind;
            if (length > strlen(word) || (attempt && *kind > FLAG_UNDEFINE && *kind != FLAG_LANGUAGE) ||
                !names_hold(valued_flags[i].names, word, length))
                continue;
            *value = word[length] ? word + length + (word[length] == '=') : NULL;
            return true;
        }
    return false;
}

static bool read_switch(FlagReader *reader, const StringList *words, size_t *index)
{
    const char *word = words->items[*index];
    const char *pair =
        *index + 1 < words->count ? text_format(reader->arena, "%s=%s", word, words->items[*index + 1]) : "";
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        bool is_alone = names_hold(switches[i].spellings, word, strlen(word));
        if (!is_alone && !names_hold(switches[i].spellings, pair, strlen(pair)))
            continue;
        if (switches[i].macro && !string_list_contains(&reader->flags.macros, switches[i].macro))
            VECTOR_PUSH(reader->arena, reader->flags.macros, switches[i].macro);
        *index += is_alone ? 1 : 2;
        return true;
    }
    return false;
}

static bool read_option(FlagReader *reader, const StringList *words, size_t *index, Dialect dialect)
{
    if (read_switch(reader, words, index))
        return true;
    const char *word = words->items[*index], *value = NULL;
    FlagKind kind = FLAG_IGNORED;
    if (!find_valued(word, &kind, &value) || (dialect == DIALECT_USER && kind >= FLAG_LANGUAGE))
        return false;
    ++*index;
    if (!value && *index < words->count)
        value = words->items[(*index)++];
    if (!value || !*value) {
        fail(reader, text_format(reader->arena, "the option '%s' needs a value", word));
    } else if (kind <= FLAG_LAST_LIST && dialect != DIALECT_HOST) {
        StringList items = words_split_list(reader->arena, value);
        FOR_EACH (item, items)
            apply(reader, kind, *item, dialect);
    } else {
        apply(reader, kind, value, dialect);
    }
    return true;
}

static void read_words(FlagReader *reader, const StringList *words, size_t index, Dialect dialect)
{
    while (index < words->count) {
        if (read_option(reader, words, &index, dialect))
            continue;
        const char *word = words->items[index++];
        if (word[0] == '@')
            read_option_file(reader, word + 1, dialect);
        else if (text_starts_with(word, "-Wp,"))
            read_host_flags(reader, word + strlen("-Wp,"));
        else if (word[0] != '-')
            VECTOR_PUSH(reader->arena, reader->operands, word);
    }
}

bool flags_read_option(FlagReader *reader, const StringList *words, size_t *index)
{
    return read_option(reader, words, index, DIALECT_USER);
}

void flags_read_all(FlagReader *reader, const StringList *words)
{
    read_words(reader, words, 0, DIALECT_NVCC);
}

static void read_variable(FlagReader *reader, const char *name)
{
    const char *value = getenv(name);
    StringList words = {0};
    words_split(reader->arena, value ? value : "", &words);
    flags_read_all(reader, &words);
}

void flags_read_command(FlagReader *reader, const StringList *command)
{
    Arena *arena = reader->arena;
    for (size_t i = 0; i < command->count; i++) {
        const char *program = command->items[i], *name = path_name(program);
        if (!text_equal(name, "nvcc") && !text_equal(name, "nvcc.exe") &&
            !(i == 0 && text_starts_with(name, "nvcc")))
            continue;
        if (name != program)
            reader->flags.toolkit =
                path_folder(arena, path_folder(arena, path_resolve_among(arena, reader->known_paths,
                                                                         reader->directory, program)));
        read_variable(reader, "NVCC_PREPEND_FLAGS");
        read_words(reader, command, i + 1, DIALECT_NVCC);
        read_variable(reader, "NVCC_APPEND_FLAGS");
        return;
    }
    // Flags may come with no compiler, as clang-tidy takes them.
    read_words(reader, command, command->count && command->items[0][0] != '-', DIALECT_HOST);
}

static StringList joined(Arena *arena, const StringList *first, const StringList *second)
{
    StringList list = {0};
    FOR_EACH (item, *first)
        VECTOR_PUSH(arena, list, *item);
    FOR_EACH (item, *second)
        VECTOR_PUSH(arena, list, *item);
    return list;
}

CompilerFlags flags_combine(Arena *arena, const CompilerFlags *weaker, const CompilerFlags *stronger)
{
    // The first folder with a header counts, and the last definition of a macro.
    return (CompilerFlags){
        .folders = joined(arena, &stronger->folders, &weaker->folders),
        .system_folders = joined(arena, &stronger->system_folders, &weaker->system_folders),
        .macros = joined(arena, &weaker->macros, &stronger->macros),
        .forced_includes = joined(arena, &weaker->forced_includes, &stronger->forced_includes),
        .standard = stronger->standard ? stronger->standard : weaker->standard,
        .architecture = stronger->architecture ? stronger->architecture : weaker->architecture,
        .architectures = stronger->architecture ? stronger->architectures : weaker->architectures,
        .toolkit = stronger->toolkit ? stronger->toolkit : weaker->toolkit,
    };
}

StringList flags_for_clang(Arena *arena, const CompilerFlags *flags)
{
    StringList words = {0};
    FOR_EACH (folder, flags->folders)
        VECTOR_PUSH(arena, words, text_format(arena, "-I%s", *folder));
    FOR_EACH (folder, flags->system_folders) {
        VECTOR_PUSH(arena, words, "-isystem");
        VECTOR_PUSH(arena, words, *folder);
    }
    FOR_EACH (macro, flags->macros)
        VECTOR_PUSH(arena, words, *macro);
    FOR_EACH (file, flags->forced_includes) {
        VECTOR_PUSH(arena, words, "-include");
        VECTOR_PUSH(arena, words, *file);
    }
    if (flags->standard)
        VECTOR_PUSH(arena, words, text_format(arena, "-std=%s", flags->standard));
    return words;
}

static const char *in_nvcc_spelling(Arena *arena, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (text_equal(word, switches[i].macro))
            return text_copy_bytes(arena, switches[i].spellings, strcspn(switches[i].spellings, " "));
    if (text_starts_with(word, "-std=gnu"))
        return text_format(arena, "-std=c%s", word + strlen("-std=gnu"));
    Text text = {.arena = arena};
    for (bool is_quoted = false; *word; word++) {
        is_quoted ^= *word == '"';
        text_append(&text, *word == ',' && !is_quoted ? "\\%c" : "%c", *word);
    }
    return text_string(&text);
}

StringList flags_for_nvcc(Arena *arena, const CompilerFlags *flags)
{
    StringList words = flags_for_clang(arena, flags);
    FOR_EACH (word, words)
        *word = in_nvcc_spelling(arena, *word);
    return words;
}
