// One .tpcheck.yaml.
#ifndef TPCHECK_PROJECT_CONFIG_H
#define TPCHECK_PROJECT_CONFIG_H

#include "project/settings.h"
#include "report/report.h"

// The first three are those of Level.
typedef enum { RULE_AS_NOTE, RULE_AS_WARNING, RULE_AS_ERROR, RULE_ON, RULE_OFF } RuleSetting;

typedef struct {
    const char *rule;
    RuleSetting setting;
} ConfiguredRule;

// A zeroed one sets nothing.
typedef struct Config {
    const char *folder;          // where its paths start
    const struct Config *parent; // the next one upwards, whose excluded paths still count
    VECTOR(ConfiguredRule) rules;
    StringList excluded;
    CompilerFlags flags;
    ProjectCalls calls;
    Choice notes, fail_on, sync_debug_mode;
    const char *baseline;
} Config;

// The report gets a notice for each fault, and the rest of the file still counts.
Config *config_parse(Report *report, const char *path, const char *bytes, size_t size);

RuleSetting config_rule(const Config *config, const char *rule);

#endif
