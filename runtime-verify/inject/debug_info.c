// Reads a program's debugging information with libdw.
#include "runtime-verify/inject/debug_info.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#include "support/path.h"

struct DebugFile {
    Dwfl *session;
    Dwfl_Module *module;
};

static int find_nothing(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base, const char *file,
                        const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)user, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

// Asking a debuginfod server for what the file lacks could take minutes, so with one set, nothing is sought.
DebugFile *debug_file_open(Arena *arena, const char *path)
{
    static const Dwfl_Callbacks everywhere = {.find_debuginfo = dwfl_standard_find_debuginfo},
                                in_file = {.find_debuginfo = find_nothing};
    const char *servers = getenv("DEBUGINFOD_URLS");
    DebugFile file = {.session = dwfl_begin(servers && *servers ? &in_file : &everywhere)};
    if (!file.session)
        return NULL;
    file.module = dwfl_report_elf(file.session, path, path, -1, 0, true);
    dwfl_report_end(file.session, NULL, NULL);
    if (!file.module)
        dwfl_end(file.session);
    return file.module ? arena_copy(arena, &file, sizeof file) : NULL;
}

void debug_file_close(DebugFile *file)
{
    dwfl_end(file->session);
}

static bool has_source_file(Dwarf_Die *unit, const char *name)
{
    Dwarf_Files *files = NULL;
    size_t count = 0;
    for (size_t i = 0; (i || dwarf_getsrcfiles(unit, &files, &count) == 0) && i < count; i++) {
        const char *path = dwarf_filesrc(files, i, NULL, NULL);
        if (path && path_is_named(path, name))
            return true;
    }
    return false;
}

// The rows come sorted by address. The linker leaves those of the functions that it drops, from address 0 on.
static void add_ranges(Arena *arena, Dwarf_Die *unit, const WatchedLine *wanted, uintptr_t code_start,
                       CodeRanges *ranges)
{
    Dwarf_Lines *lines = NULL;
    size_t count = 0;
    if (!has_source_file(unit, wanted->file) || dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(lines, i);
        Dwarf_Addr start = 0, end = 0;
        int line = 0;
        bool ends_sequence = false, starts_statement = false;
        if (dwarf_lineno(row, &line) != 0 || (unsigned)line != wanted->line)
            continue;
        const char *path = dwarf_linesrc(row, NULL, NULL);
        dwarf_lineaddr(row, &start);
        dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &end);
        dwarf_lineendsequence(row, &ends_sequence);
        dwarf_linebeginstatement(row, &starts_statement);
        if (!ends_sequence && start >= code_start && path && path_is_named(path, wanted->file))
            VECTOR_PUSH(arena, *ranges, (CodeRange){start, end, starts_statement});
    }
}

static uintptr_t start_of_code(const DebugFile *file)
{
    GElf_Addr bias = 0;
    Elf *elf = dwfl_module_getelf(file->module, &bias);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
            return header.sh_addr;
    return 0;
}

CodeRanges debug_file_find_line(Arena *arena, const DebugFile *file, const WatchedLine *line)
{
    CodeRanges ranges = {0};
    Dwarf_Addr bias = 0;
    uintptr_t code_start = start_of_code(file);
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(file->module, unit, &bias));)
        add_ranges(arena, unit, line, code_start, &ranges);
    return ranges;
}

static unsigned number_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &value);
    return (unsigned)value;
}

static void add_frame(Arena *arena, LineList *frames, const char *path, unsigned line)
{
    if (path && line)
        VECTOR_PUSH(arena, *frames, (SourceLine){text_copy(arena, path), line});
}

static void add_inlined_calls(Arena *arena, Dwarf_Die *unit, Dwarf_Addr address, LineList *frames)
{
    Dwarf_Die *innermost = NULL, *scopes = NULL;
    Dwarf_Files *files = NULL;
    // The first list goes on through an inlined function's own definition, and the second through its caller.
    int count = dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
    for (int i = 0; i < count && dwarf_getsrcfiles(unit, &files, NULL) == 0; i++)
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            add_frame(arena, frames,
                      dwarf_filesrc(files, number_attribute(&scopes[i], DW_AT_call_file), NULL, NULL),
                      number_attribute(&scopes[i], DW_AT_call_line));
    free(innermost);
    free(scopes);
}

// Not every compiler writes the index from addresses to units.
LineList debug_file_find_frames(Arena *arena, const DebugFile *file, uintptr_t address)
{
    LineList frames = {0};
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; !frames.count && (unit = dwfl_module_nextcu(file->module, unit, &bias));) {
        Dwarf_Line *row = dwarf_haspc(unit, address) > 0 ? dwarf_getsrc_die(unit, address) : NULL;
        int line = 0;
        if (!row || dwarf_lineno(row, &line) != 0)
            continue;
        Dwarf_Attribute attribute;
        const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        add_frame(arena, &frames, dwarf_linesrc(row, NULL, NULL), (unsigned)line);
        add_inlined_calls(arena, unit, address, &frames);
        FOR_EACH (frame, frames)
            frame->path = folder ? path_join(arena, folder, frame->path) : frame->path;
    }
    return frames;
}

// A program with C++ names in it has the demangler loaded.
const char *debug_file_find_function(Arena *arena, const DebugFile *file, uintptr_t address)
{
    const char *symbol = dwfl_module_addrname(file->module, address);
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    *(void **)&demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    char *plain =
        demangle && symbol && text_starts_with(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *name = symbol ? text_copy(arena, plain ? plain : symbol) : NULL;
    free(plain);
    return name;
}

const char *loaded_object_path(Arena *arena, const char *name)
{
    const char *path = *name ? name : path_of_program(arena);
    return path ? path : "";
}

bool loaded_object_is_system(const char *path)
{
    static const char *const starts[] = {"/usr/lib", "/lib"};
    static const char *const names[] = {"libcuda",   "libcupti",    "libcublas",   "libcudnn",    "libcufft",
                                        "libcurand", "libcusolver", "libnccl",     "libcusparse", "libnv",
                                        "libtorch",  "libc10",      "libtpverify", "libffi",      "libpython",
                                        "python",    "linux-vdso"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(path, starts[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(path_name(path), names[i]))
            return true;
    return strstr(path, "/lib-dynload/") != NULL;
}
