#include "engine/csp/solutions.h"

#include "engine/core/output.h"

struct SvCspSolutionWriter {
    const SvCspProblem *problem;
    SvCspSolutionFormat format;
    GString *out, *opening;
    gboolean has_any;
};

static const struct {
    const char *before_names, *after_names, *opening, *separator, *closing, *between, *ending;
    void (*append_text)(GString *out, const char *text);
} styles[] = {
    [SV_CSP_AS_LINES] = {"", "", "v ", " ", " </values> </instantiation>\n", "", "",
                         sv_append_xml_text},
    [SV_CSP_AS_XML] = {"<solutions>\n", "", "  ", " ", " </values> </instantiation>\n", "",
                       "</solutions>\n", sv_append_xml_text},
    [SV_CSP_AS_CSV] = {"", "\r\n", "", ",", "\r\n", "", "", sv_append_csv_text},
    [SV_CSP_AS_JSON] = {"\"variables\": [", "],\n\"solutions\": [", "\n[", ", ", "]", ",", "]",
                        sv_append_json_text},
};

// How many variables from `first` on make up a whole array, in order; otherwise 0.
static guint whole_array_at(const SvCspProblem *problem, guint first) {
    const SvCspVar *variable = sv_csp_variable(problem, first);
    if (variable->array < 0 || variable->cell != 0)
        return 0;
    const SvCspArray *array = &g_array_index(problem->arrays, SvCspArray, variable->array);
    guint cells = 1;
    for (guint d = 0; d < array->dimensions; d++)
        cells *= array->sizes[d];
    for (guint i = 0; i < cells; i++)
        if (first + i >= problem->variables->len || variable[i].array != variable->array ||
            variable[i].cell != i)
            return 0;
    return cells;
}

static void append_names(const SvCspSolutionWriter *writer, GString *out, gboolean compact) {
    const SvCspProblem *problem = writer->problem;
    for (guint i = 0, cells; i < problem->variables->len; i += MAX(cells, 1)) {
        cells = compact ? whole_array_at(problem, i) : 0;
        const SvCspArray *array =
            cells ? &g_array_index(problem->arrays, SvCspArray, sv_csp_variable(problem, i)->array)
                  : NULL;
        g_string_append(out, i ? styles[writer->format].separator : "");
        styles[writer->format].append_text(out,
                                           array ? array->name : sv_csp_variable(problem, i)->name);
        for (guint d = 0; array && d < array->dimensions; d++)
            g_string_append(out, "[]");
    }
}

SvCspSolutionWriter *sv_csp_solutions_begin(const SvCspProblem *problem, SvCspSolutionFormat format,
                                            GString *out) {
    SvCspSolutionWriter *writer = g_new(SvCspSolutionWriter, 1);
    *writer = (SvCspSolutionWriter){problem, format, out, g_string_new(styles[format].opening)};
    g_string_append(out, styles[format].before_names);
    if (format <= SV_CSP_AS_XML) {
        append_names(writer,
                     g_string_append(writer->opening, "<instantiation type=\"solution\"> <list> "),
                     TRUE);
        g_string_append(writer->opening, " </list> <values> ");
    } else {
        append_names(writer, out, FALSE);
    }
    g_string_append(out, styles[format].after_names);
    return writer;
}

void sv_csp_solutions_add(SvCspSolutionWriter *writer, const gint64 *solution) {
    const SvCspProblem *problem = writer->problem;
    GString *out =
        g_string_append(writer->out, writer->has_any ? styles[writer->format].between : "");
    g_string_append_len(out, writer->opening->str, (gssize)writer->opening->len);
    for (guint i = 0; i < problem->variables->len; i++) {
        gint64 value = solution[i];
        for (const char *c = styles[writer->format].separator; i && *c; c++)
            g_string_append_c(out, *c);
        if (value < SV_CSP_FIRST_SYMBOL)
            sv_append_integer(out, value);
        else
            styles[writer->format].append_text(
                out, problem->symbols->pdata[value - SV_CSP_FIRST_SYMBOL]);
    }
    g_string_append(out, styles[writer->format].closing);
    writer->has_any = TRUE;
}

void sv_csp_solutions_end(SvCspSolutionWriter *writer) {
    g_string_append(writer->out, styles[writer->format].ending);
    g_string_free(writer->opening, TRUE);
    g_free(writer);
}
