// Reading PTX, choosing its sites, and guessing the next barrier.
#include "runtime-verify/ptx/arguments.h"
#include "runtime-verify/ptx/instrument.h"
#include "runtime-verify/ptx/predict.h"
#include "tests/harness/program.h"

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static const ProbePlan plain_plan = {.toolkit = "/toolkit", .folder = "/project"};

static PtxModule parse(const char *text)
{
    PtxModule module;
    ck_assert_pstr_eq(ptx_parse(test_arena(), text, &module), NULL);
    return module;
}

static PtxModule parse_sample(void)
{
    return parse(get_file(SOURCE_DIRECTORY "/tests/fuzz/seeds/ptx/probes.ptx"));
}

// A letter for each site's kind, with the line of its innermost frame.
static const char *list_sites(const PtxModule *module, const ProbePlan *plan)
{
    static const char letters[] = "BVRWSTF";
    Text text = {.arena = test_arena()};
    ProbeSiteList sites = sites_find(test_arena(), module, plan);
    FOR_EACH (site, sites)
        text_append(&text, "%c%u ", letters[site->kind], site->frames.items[0].line);
    return text_string(&text);
}

START_TEST(functions_and_statements_are_found)
{
    PtxModule module = parse_sample();
    ck_assert_uint_eq(module.target, 80);
    ck_assert(module.has_dynamic_shared);
    ck_assert_uint_eq(module.functions.count, 3);
    const PtxFunction *helper = &module.functions.items[0], *kernel = &module.functions.items[1];
    ck_assert_str_eq(helper->name, "helper");
    ck_assert(!helper->is_kernel && kernel->is_kernel);
    ck_assert_uint_eq(kernel->parameters.count, 2);
    ck_assert_str_eq(kernel->parameters.items[1].name, "kernel_1");
    ck_assert_uint_eq(kernel->parameters.items[1].size, 16);
    StringList operands = ptx_split_operands(test_arena(), &kernel->statements.items[0]);
    ck_assert_uint_eq(operands.count, 2);
    ck_assert_str_eq(operands.items[0], "{%r1,%r2}");
    ck_assert_str_eq(kernel->statements.items[1].label, "$loop");
    ck_assert_str_eq(kernel->statements.items[6].guard, "!%p1");
    ck_assert_str_eq(kernel->statements.items[7].opcode, "st.shared::cta.u32");
}
END_TEST

START_TEST(damaged_text_is_refused)
{
    PtxModule module;
    ASSERT_HAS(ptx_parse(test_arena(), HEADER ".entry cut() { ret;", &module), "cut does not end");
    ASSERT_HAS(ptx_parse(test_arena(), "int main() {}", &module), ".address_size");
}
END_TEST

START_TEST(a_site_is_at_the_users_line)
{
    PtxModule module = parse_sample();
    ck_assert_str_eq(list_sites(&module, &plain_plan), "B3 B11 B12 V12 F13 ");
    ProbeSiteList sites = sites_find(test_arena(), &module, &plain_plan);
    ck_assert_uint_eq(sites.items[1].frames.count, 1);
    ck_assert_str_eq(sites.items[1].frames.items[0].path, "/project/caf\303\251.cu");
}
END_TEST

START_TEST(accesses_are_probed_where_the_plan_says)
{
    PtxModule module = parse_sample();
    ProbePlan plan = plain_plan;
    SourceLine write = {"caf\303\251.cu", 13}, read = {"caf\303\251.cu", 10},
               elsewhere = {"f\303\251.cu", 13};
    VECTOR_PUSH(test_arena(), plan.channels, (Channel){.writes = {&write, 1, 1}, .reads = {&read, 1, 1}});
    VECTOR_PUSH(test_arena(), plan.spins, elsewhere);
    ck_assert_str_eq(list_sites(&module, &plan), "B3 R10 B11 B12 V12 W13 F13 ");
    // An inlined helper's access is known by its call instead.
    plan.channels.items[0].inner = (LineList){(SourceLine[]){read, write}, 2, 2};
    ck_assert_str_eq(list_sites(&module, &plan), "B3 B11 B12 V12 F13 ");
    // A load that nvcc moved is sought everywhere.
    plan.channels.items[0] = (Channel){.writes = {&write, 1, 1}, .reads = {&elsewhere, 1, 1}};
    ck_assert_str_eq(list_sites(&module, &plan), "B3 R10 B11 B12 V12 W13 F13 ");
    plan = plain_plan;
    plan.is_everything = true;
    ck_assert_str_eq(list_sites(&module, &plan), "B3 R10 B11 B12 V12 S13 W13 F13 ");
}
END_TEST

START_TEST(a_loop_is_guessed_to_repeat_and_then_to_end)
{
    PtxModule module = parse_sample();
    ProbeSiteList sites = sites_find(test_arena(), &module, &plain_plan);
    Predictor *predictor = predictor_create(test_arena(), &module.functions.items[1], &sites);
    ck_assert_int_eq(predict_barrier(predictor, 0), 1);
    ck_assert_int_eq(predict_barrier(predictor, 3), 1);
    ck_assert_int_eq(predict_replaced(predictor, 2), 1);
    ck_assert_int_eq(predict_replaced(predictor, 1), NO_SITE);
    ck_assert_int_eq(predict_barrier(predictor, 5), NO_SITE);
}
END_TEST

START_TEST(only_whole_block_barriers_are_replaced)
{
    PtxModule module = parse_sample();
    const char *text = ptx_instrument(test_arena(), &module, &plain_plan, "").text;
    ASSERT_LACKS(text, "bar.sync 0");
    ASSERT_LACKS(text, "barrier.sync 0");
    ASSERT_LACKS(text, "bar.red");
    ASSERT_HAS(text, "bar.sync 1, 64;");
}
END_TEST

START_TEST(named_barriers_are_replaced_only_when_waits_are_limited)
{
    PtxModule module = parse_sample();
    ProbePlan plan = plain_plan;
    plan.limits_waits = true;
    Instrumented probed = ptx_instrument(test_arena(), &module, &plan, "");
    ASSERT_LACKS(probed.text, "bar.sync 1, 64;");
    ck_assert(sites_have(&probed.sites, SITE_MBARRIER_WAIT) && !sites_have(&probed.sites, SITE_TRACED));
}
END_TEST

START_TEST(a_parameter_is_a_pointer_if_it_becomes_an_address)
{
    PtxModule module =
        parse(HEADER ".entry k(.param .align 8 .b8 k_0[24], .param .f32 k_1) {\n"
                     "ld.param.v2.u64 {%rd1, %rd2}, [k_0+8]; ld.param.f32 %f1, [k_1];\n"
                     "cvta.to.global.u64 %rd3, %rd2; add.s64 %rd4, %rd1, %rd3; st.global.f32 [%rd4], %f1;\n"
                     "ld.const.u64 %rd5, [table+16]; add.s64 %rd6, %rd5, 4; st.f32 [%rd6], %f1; }\n");
    PtxInputList inputs = ptx_find_inputs(test_arena(), module.functions.items);
    ck_assert_uint_eq(inputs.count, 4);
    ck_assert(!inputs.items[0]->is_pointer && inputs.items[1]->is_pointer && inputs.items[1]->offset == 16);
    ck_assert(inputs.items[2]->is_float && inputs.items[2]->parameter == 1);
    ck_assert(inputs.items[3]->is_pointer && text_equal(inputs.items[3]->variable, "table"));
}
END_TEST

START_TEST(other_kernels_are_dropped)
{
    PtxModule module = parse(HEADER ".entry first() { bar.sync 0; }\n.entry second() { bar.sync 0; }\n");
    ProbePlan plan = plain_plan;
    plan.kernel = &module.functions.items[1];
    Instrumented probed = ptx_instrument(test_arena(), &module, &plan, "");
    ck_assert_uint_eq(probed.sites.count, 1);
    ASSERT_LACKS(probed.text, ".entry first");
    ASSERT_HAS(probed.text, ".entry second");
}
END_TEST

START_TEST(a_macros_argument_is_also_at_its_first_line)
{
    const char *source = "if (f(x))\n    wait();\nCHECK(first(a),\n    copy(b,\n        c));\nuse();\n";
    ck_assert_uint_eq(lines_opening(source, 2), 2);
    ck_assert_uint_eq(lines_opening(source, 4), 3);
    ck_assert_uint_eq(lines_opening(source, 5), 3);
    ck_assert_uint_eq(lines_opening(source, 6), 6);
    ck_assert_uint_eq(lines_opening(source, 99), 99);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_macros_argument_is_also_at_its_first_line);
    tcase_add_test(tests, functions_and_statements_are_found);
    tcase_add_test(tests, damaged_text_is_refused);
    tcase_add_test(tests, a_site_is_at_the_users_line);
    tcase_add_test(tests, accesses_are_probed_where_the_plan_says);
    tcase_add_test(tests, a_loop_is_guessed_to_repeat_and_then_to_end);
    tcase_add_test(tests, only_whole_block_barriers_are_replaced);
    tcase_add_test(tests, named_barriers_are_replaced_only_when_waits_are_limited);
    tcase_add_test(tests, a_parameter_is_a_pointer_if_it_becomes_an_address);
    tcase_add_test(tests, other_kernels_are_dropped);
}
