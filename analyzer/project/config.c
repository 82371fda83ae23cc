// Reading .tpcheck.yaml; docs/configuration.md describes it.
#include "project/config.h"

#include <ctype.h>
#include <string.h>
#include <yaml.h>

#include "support/path.h"
#include "support/words.h"

typedef struct {
    Report *report;
    const char *path;
    yaml_document_t document;
    Config *config;
} ConfigReader;

typedef struct {
    const char *name;
    void (*read)(ConfigReader *reader, const char *key, yaml_node_t *value);
} ConfigKey;

static void complain(ConfigReader *reader, yaml_mark_t mark, const char *message)
{
    report_notice(reader->report, NOTICE_BAD_INPUT,
                  (Location){.path = reader->path, .line = (unsigned)mark.line + 1}, message);
}

// NULL unless the node is a scalar.
static const char *text_of(ConfigReader *reader, const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? text_copy(reader->report->arena, (char *)node->data.scalar.value)
                                          : NULL;
}

static bool is_empty(ConfigReader *reader, const yaml_node_t *node)
{
    const char *text = text_of(reader, node);
    return text && (!*text || text_equal(text, "~") || text_equal(text, "null"));
}

static void expect(ConfigReader *reader, const char *key, const yaml_node_t *value, const char *wanted)
{
    const char *text = text_of(reader, value);
    Arena *arena = reader->report->arena;
    complain(reader, value->start_mark,
             text_format(arena, "'%s' takes %s%s", key, wanted,
                         text ? text_format(arena, ", not '%s'", text) : ""));
}

// One item may stand for a list of it.
static StringList read_list(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    StringList items = {0};
    if (value->type == YAML_SCALAR_NODE) {
        VECTOR_PUSH(reader->report->arena, items, text_of(reader, value));
    } else if (value->type != YAML_SEQUENCE_NODE) {
        expect(reader, key, value, "a list");
    } else {
        for (yaml_node_item_t *at = value->data.sequence.items.start; at < value->data.sequence.items.top;
             at++) {
            const yaml_node_t *item = yaml_document_get_node(&reader->document, *at);
            if (item->type == YAML_SCALAR_NODE)
                VECTOR_PUSH(reader->report->arena, items, text_of(reader, item));
            else
                expect(reader, key, item, "a list of plain words");
        }
    }
    return items;
}

static void read_choice(ConfigReader *reader, const char *key, yaml_node_t *value, const char *const *names,
                        Choice *choice)
{
    const char *text = text_of(reader, value);
    if (!text || !choice_read(names, text, choice))
        expect(reader, key, value, choice_describe(reader->report->arena, names));
}

// YAML has many words for true and false.
static bool read_truth(ConfigReader *reader, const yaml_node_t *value, bool *truth)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes"};
    const char *text = text_of(reader, value);
    for (size_t i = 0; text && i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0) {
            *truth = i % 2;
            return true;
        }
    return false;
}

// The keys end with a NULL name.
static void read_mapping(ConfigReader *reader, const char *owner, yaml_node_t *node, const ConfigKey *keys)
{
    Arena *arena = reader->report->arena;
    if (node->type != YAML_MAPPING_NODE) {
        expect(reader, owner, node, text_format(arena, "keys with values, such as '%s: ...'", keys[0].name));
        return;
    }
    StringList names = {0}, seen = {0};
    for (const ConfigKey *key = keys; key->name; key++)
        VECTOR_PUSH(arena, names, key->name);
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        yaml_node_t *name_node = yaml_document_get_node(&reader->document, pair->key);
        yaml_node_t *value = yaml_document_get_node(&reader->document, pair->value);
        const char *name = name_node->type == YAML_SCALAR_NODE ? text_of(reader, name_node) : "";
        const ConfigKey *key = keys;
        while (key->name && !text_equal(key->name, name))
            key++;
        if (!key->name) {
            complain(reader, name_node->start_mark,
                     text_format(arena, "unknown key '%s'; did you mean '%s'?", name,
                                 words_nearest(arena, name, &names)));
        } else if (string_list_contains(&seen, name)) {
            complain(reader, name_node->start_mark, text_format(arena, "the key '%s' is given twice", name));
        } else {
            VECTOR_PUSH(arena, seen, name);
            if (!is_empty(reader, value))
                key->read(reader, name, value);
        }
    }
}

static void read_version(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    if (!text_equal(text_of(reader, value), "1"))
        expect(reader, key, value, "1 in this version of tpcheck");
}

static void read_rule(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    static const char *const settings[] = {"note", "warning", "error", "on", "off", NULL};
    Choice choice = {0};
    bool is_on = false;
    if (read_truth(reader, value, &is_on))
        choice = (Choice){true, is_on ? RULE_ON : RULE_OFF};
    else
        read_choice(reader, key, value, settings, &choice);
    if (choice.is_set)
        VECTOR_PUSH(reader->report->arena, reader->config->rules, (ConfiguredRule){key, choice.value});
}

static void read_rules(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    VECTOR(ConfigKey) keys = {0};
    for (const Rule *rule = rules; rule->id; rule++)
        VECTOR_PUSH(reader->report->arena, keys, (ConfigKey){rule->id, read_rule});
    VECTOR_PUSH(reader->report->arena, keys, (ConfigKey){0});
    read_mapping(reader, key, value, keys.items);
}

static void read_excluded(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    reader->config->excluded = read_list(reader, key, value);
}

// A string is split as a shell would. An item of a list is one flag, or an option and its value.
static void read_flags(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    Arena *arena = reader->report->arena;
    StringList items = read_list(reader, key, value), words = {0};
    FlagReader flags = {.arena = arena, .directory = reader->config->folder};
    FOR_EACH (item, items) {
        size_t length = strcspn(*item, " =/");
        if (value->type == YAML_SCALAR_NODE) {
            if (!words_split(arena, *item, &words))
                flags.error = "a quote is not closed";
        } else if (**item == '-' && (*item)[length] == ' ' &&
                   (length == 2 || islower((unsigned char)(*item)[1]) || (*item)[1] == '-')) {
            VECTOR_PUSH(arena, words, text_copy_bytes(arena, *item, length));
            VECTOR_PUSH(arena, words, *item + length + 1);
        } else {
            VECTOR_PUSH(arena, words, *item);
        }
    }
    flags_read_all(&flags, &words);
    if (flags.error)
        complain(reader, value->start_mark, flags.error);
    FOR_EACH (operand, flags.operands)
        complain(reader, value->start_mark, text_format(arena, "'%s' is not a compiler flag", *operand));
    reader->config->flags = flags.flags;
}

static void read_function_list(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    StringList names = read_list(reader, key, value);
    FOR_EACH (name, names) {
        const char *start = *name + strspn(*name, ":");
        *name = text_copy_bytes(reader->report->arena, start, strcspn(start, "(<"));
    }
    ProjectCalls *calls = &reader->config->calls;
    if (text_equal(key, "barriers"))
        calls->barriers = names;
    else if (text_equal(key, "waits"))
        calls->waits = names;
    else
        calls->pinned_allocators = names;
}

static void read_functions(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    static const ConfigKey keys[] = {{"barriers", read_function_list},
                                     {"waits", read_function_list},
                                     {"pinned-allocators", read_function_list},
                                     {0}};
    read_mapping(reader, key, value, keys);
}

static void read_notes(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    bool is_on = false;
    if (read_truth(reader, value, &is_on))
        reader->config->notes = (Choice){true, is_on};
    else
        expect(reader, key, value, "true or false");
}

static void read_fail_on(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    read_choice(reader, key, value, fail_on_names, &reader->config->fail_on);
}

static void read_sync_debug_mode(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    read_choice(reader, key, value, sync_debug_names, &reader->config->sync_debug_mode);
}

static void read_baseline(ConfigReader *reader, const char *key, yaml_node_t *value)
{
    const char *name = text_of(reader, value);
    if (name)
        reader->config->baseline = path_resolve(reader->report->arena, reader->config->folder, name);
    else
        expect(reader, key, value, "the name of a file");
}

Config *config_parse(Report *report, const char *path, const char *bytes, size_t size)
{
    static const ConfigKey keys[] = {
        {"rules", read_rules},       {"exclude", read_excluded},
        {"flags", read_flags},       {"functions", read_functions},
        {"notes", read_notes},       {"fail-on", read_fail_on},
        {"baseline", read_baseline}, {"sync-debug-mode", read_sync_debug_mode},
        {"version", read_version},   {0},
    };
    ConfigReader reader = {.report = report, .path = path, .config = ARENA_NEW(report->arena, Config)};
    reader.config->folder = path_folder(report->arena, path);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    for (bool is_first = true;; is_first = false) {
        if (!yaml_parser_load(&parser, &reader.document)) {
            complain(&reader, parser.problem_mark,
                     text_format(report->arena, "not valid YAML: %s", parser.problem ? parser.problem : ""));
            break;
        }
        yaml_node_t *root = yaml_document_get_root_node(&reader.document);
        if (root && !is_empty(&reader, root) && is_first)
            read_mapping(&reader, path_name(path), root, keys);
        else if (root && !is_empty(&reader, root))
            complain(&reader, root->start_mark, "a second document starts here; remove the '---' above it");
        yaml_document_delete(&reader.document);
        if (!root)
            break;
    }
    yaml_parser_delete(&parser);
    return reader.config;
}

RuleSetting config_rule(const Config *config, const char *rule)
{
    FOR_EACH (configured, config->rules)
        if (text_equal(configured->rule, rule))
            return configured->setting;
    return RULE_ON;
}
