// The readers and writers of models, input tables and numbers.
#include "engine/enps/digits.h"
#include "tests/engine/enps/helpers.h"

static void assert_same_run(SvEnpsModel *first, SvEnpsModel *second) {
    SvEnpsOptions options = options_for(12);
    options.rules.method = SV_ENPS_FIRE_ONE_AT_RANDOM;
    g_auto(Outcome) a = run_model(first, SV_BACKEND_CPU, options);
    g_auto(Outcome) b = run_model(second, SV_BACKEND_CPU, options);
    g_assert_cmpuint(first->variable_count, ==, second->variable_count);
    for (guint32 v = 0; v < first->variable_count; v++)
        g_assert_cmpfloat(
            row_at(&a, 12)->values[v], ==,
            row_at(&b, 12)->values[sv_enps_model_find(second, first->variables[v].name)]);
}

static void assert_survives_round_trip(const char *text) {
    g_autoptr(SvEnpsModel) model = model_of(text);
    g_autofree char *xml = sv_enps_write_xml(model, NULL);
    g_autoptr(SvEnpsModel) from_xml = model_of(xml);
    g_autofree char *pep = sv_enps_write_pep(from_xml, NULL);
    g_autoptr(SvEnpsModel) from_pep = model_of(pep);
    assert_same_run(model, from_xml);
    assert_same_run(model, from_pep);
}

static void test_round_trips(void) {
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autofree char *text = random_model(seed, 16, seed % 2);
        assert_survives_round_trip(text);
    }
    g_autoptr(GString) long_sum =
        g_string_new("s={H={m};structure=[m]m;m={var={x};var0=(1e-30);pr={1e22");
    for (int i = 0; i < 2000; i++)
        g_string_append(long_sum, "+x");
    assert_survives_round_trip(g_string_append(long_sum, "->1|x};};}")->str);
}

#define XML_START                                                   \
    "<membraneSystem><membrane name='m'><region><memory><variable " \
    "initialValue='2'>x</variable></memory>"
#define XML_RULE(math)                                            \
    XML_START                                                     \
    "<rulesList><rule><repartitionProtocol><repartitionVariable " \
    "contribution='0.5'>x</repartitionVariable>"                  \
    "</repartitionProtocol><productionFunction><math>\n" math     \
    "</math></productionFunction></rule></rulesList></region></membrane></membraneSystem>"

static void test_mathml(void) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {XML_RULE("<ci> x </ci>"), 2},
        {XML_RULE("<apply><times/><cn>3</cn><ci>x</ci><cn>5</cn></apply>"), 30},
        {XML_RULE("<apply><plus/><cn>1</cn><apply><minus/><ci>x</ci></apply></apply>"), -1},
        {XML_RULE("<apply><div/><apply><pow/><ci>x</ci><cn>3</cn></apply><cn>16</cn></apply>"),
         0.5},
        {XML_RULE("<apply><log/><logbase><cn>2</cn></logbase><ci>x</ci></apply>"), 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvEnpsModel) model = model_of(cases[i].text);
        g_auto(Outcome) outcome = run_model(model, SV_BACKEND_CPU, options_for(1));
        g_assert_cmpfloat(row_at(&outcome, 1)->values[0], ==, cases[i].value);
    }
}

#define PEP(items) "s = { H = {m}; structure = [m ]m; m = { var = {x};\n" items "\n}; }"

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"", "1:1: expected a system"},
        {PEP("pr = {x + zed -> 1|x};"), "2:11: \"zed\" is not declared"},
        {PEP("pr = {x [é ->] 1|x + 1|é};"), "2:10: \"é\" is not declared"},
        {PEP("pr = {twice(x) -> 1|x};"), "2:7: there is no function \"twice\""},
        {PEP("pr = {2x -> 1|x};"), "2:8: expected an operator"},
        {PEP("pr = {x -> 0|x};"), "add up to more than 0"},
        {PEP("pr = {min(x) -> 1|x};"), "a second argument"},
        {PEP("pr = {1e999 -> 1|x};"), "too large"},
        {PEP("var0 = (1,5);"), "2:11: var0 has 2 values"},
        {PEP("var0 = (one);"), "expected a number"},
        {PEP("}; n = {"), "2:4: membrane \"n\" is not listed in H"},
        {PEP("") " more", "nothing after"},
        {"s = { H = {m, n}; structure = [m [n]n ]m; m = {}; }", "1:15: membrane n has no block"},
        {"s = { H = {m}; m = {}; }", "no \"structure"},
        {"s = { H = {m}; structure = [m [m]m ]m;", "twice"},
        {XML_RULE("<ci>y</ci>"), "2:5: \"y\" is not declared"},
        {XML_RULE("<apply><sinh/><ci>x</ci></apply>"), "<sinh> is not supported"},
        {XML_RULE("<apply><lt/><cn>1</cn><cn>2</cn><cn>3</cn></apply>"),
         "takes two operands, not 3"},
        {XML_RULE("<apply><root/><degree><cn>3</cn></degree><cn>8</cn></apply>"), "not supported"},
        {XML_RULE("<cn>1,5</cn>"), "expected a number"},
        {"<instance/>", "expected <membraneSystem>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = g_bytes_new_static(cases[i][0], strlen(cases[i][0]));
        g_assert_null(sv_enps_read_model(bytes, &error));
        assert_error_has(error, cases[i][1]);
    }
}

static void test_every_truncation_is_refused(void) {
    g_autofree char *text = random_model(3, 4, FALSE);
    for (gsize length = strlen(text) - 2; length; length--) {
        g_autoptr(GError) error = NULL;
        text[length] = 0;
        g_assert_null(sv_enps_read_pep(text, length, &error));
        g_assert_cmpuint(sv_error_place(error).line, >, 0);
    }
}

static void test_first_declaration_wins(void) {
    g_autoptr(SvEnpsModel) model =
        model_of("s={H={a,b};structure=[a[b]b]a; b={var={x};var0=(1);}; a={var={x};var0=(x);};}");
    g_autofree double *values = sv_enps_model_initial_values(model);
    g_assert_cmpuint(model->variable_count, ==, 1);
    g_assert_cmpfloat(values[0], ==, 1);
    assert_error_has(model->warnings->pdata[0], "already declared in membrane b");
}

static void test_remarks_on_pep(void) {
    static const char *const cases[][2] = {
        {"var={cost};", "function's name (such as cost)"},
        {"var={x}; pr={x%2->1|x};", "no \"%\" (in membrane m)"},
        {"var={x}; pr={floor(x)->1|x};", "no floor()"},
        {"var={x}; pr={x->0.5|x};", "whole numbers"},
        {"var={x}; pr={x->1|x}; pr={1->1|x};", "only one, at random"},
        {"var={x}; E={e}; pr={x->1|x};", "without an enzyme"},
        {"var={x,e}; pr={x [e->] 1|x};", "E list"},
        {"var={x}; E={e}; pr={-sign(x)*1e-7 min sind(x) [e->] 1|x};", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvEnpsModel) model = model_with(cases[i][0]);
        g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *text = sv_enps_write_pep(model, remarks);
        g_assert_cmpuint(remarks->len, ==, cases[i][1] != NULL);
        if (cases[i][1])
            sv_assert_contains((char *)remarks->pdata[0], cases[i][1]);
        else
            sv_assert_contains(text, "min((0.0000001) (sin(x * 0.017453292519943295)))");
    }
}

static void test_names_stay_text(void) {
    g_autoptr(SvEnpsModel) model = model_of(
        "<membraneSystem><membrane "
        "name='a\"&lt;'><region><memory><variable>x}&amp;</variable><variable>x__</variable>"
        "</memory></region><children><membrane "
        "name='a\"&lt;'/></children></membrane></membraneSystem>");
    g_autofree char *xml = sv_enps_write_xml(model, NULL), *pep = sv_enps_write_pep(model, NULL);
    g_autoptr(SvEnpsModel) from_xml = model_of(xml);
    g_autoptr(SvEnpsModel) from_pep = model_of(pep);
    g_assert_cmpstr(from_xml->variables[0].name, ==, "x}&");
    g_assert_cmpstr(from_xml->membranes[1].name, ==, "a\"<");
    g_assert_cmpuint(from_pep->variable_count, ==, 2);
}

static void test_input_tables(void) {
    static const char *const cases[][2] = {
        {"x,y\n1.5,\n,-2\n", NULL},
        {"\xef\xbb\xbf\"x\";\"y\"\r\n1,5;\r\n\r\n;\u22122\r\n", NULL},
        {"# made by hand\nStep\t x\ty\t\n1\t1.5\n2\t\t-2e0\t\n\t\t\n", NULL},
        {"Readings of 3 May;\n;\nX;Y\n1,5;\n;-2\n", NULL},
        {"x;y\n1,5;1.000\n", "2:5: \"1.000\" has a \".\", but the decimal mark so far was \",\""},
        {"z\n1\n2\n", "1:1: the first row must name variables"},
        {"x,z\n1,2\n", "1:3: the first row must name variables, and the model has no \"z\""},
        {"x,y\n1,2,3\n", "2:5: \"3\" is in a column that has no name"},
        {"x,y\n1,\"1,234\"\n", "2:3: expected a number"},
        {"x,y\n#DIV/0!,1\n", "2:1: expected a number"},
        {"x\nnan\n", "expected a number"},
        {"step,x\n2,1\n2,1\n", "3:1: each row's step"},
        {"x,x\n", "two columns"},
        {"\n", "names no variable"},
    };
    g_autoptr(SvEnpsModel) model = model_with("var={x,y};");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = g_bytes_new_static(cases[i][0], strlen(cases[i][0]));
        g_autoptr(SvEnpsInputs) inputs = sv_enps_read_inputs(bytes, model, &error);
        if (cases[i][1]) {
            assert_error_has(error, cases[i][1]);
            continue;
        }
        g_assert_no_error(error);
        g_assert_cmpmem(inputs->values->data, inputs->values->len * sizeof(double),
                        ((double[]){1.5, -2}), 16);
        g_assert_cmpuint(g_array_index(inputs->rows, SvEnpsInputRow, 1).step, ==, 2);
    }
}

static void test_digits(void) {
    static const char *const texts[] = {
        "0",      "-7",         "0.1",   "0.30000000000000004",      "0.3333333333333333", "1e-05",
        "0.0001", "123456.789", "1e+22", "-1.7976931348623157e+308", "1000000000000000"};
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        sv_enps_append_number(g_string_truncate(out, 0), g_ascii_strtod(texts[i], NULL));
        g_assert_cmpstr(out->str, ==, texts[i]);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        double value =
            i < 2098 ? ldexp(1, i - 1074)
                     : ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -50, 60));
        (i % 7 ? sv_enps_append_number : sv_enps_append_plain_number)(g_string_truncate(out, 0),
                                                                      value);
        g_assert_cmpfloat(g_ascii_strtod(out->str, NULL), ==, value);
    }
}

void add_format_tests(void) {
    g_test_add_func("/enps/formats/round-trips", test_round_trips);
    g_test_add_func("/enps/formats/mathml", test_mathml);
    g_test_add_func("/enps/formats/refusals", test_refusals);
    g_test_add_func("/enps/formats/truncations", test_every_truncation_is_refused);
    g_test_add_func("/enps/formats/first-declaration-wins", test_first_declaration_wins);
    g_test_add_func("/enps/formats/remarks-on-pep", test_remarks_on_pep);
    g_test_add_func("/enps/formats/names-stay-text", test_names_stay_text);
    g_test_add_func("/enps/formats/input-tables", test_input_tables);
    g_test_add_func("/enps/formats/digits", test_digits);
}
