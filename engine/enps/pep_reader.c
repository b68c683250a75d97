#include "engine/core/input.h"
#include "engine/core/xml.h"
#include "engine/enps/builder.h"
#include "engine/enps/formats.h"

static const char *const name_lists[] = {"var", "E"}, *const value_lists[] = {"var0", "E0"};

typedef struct {
    SvEnpsLexer *lexer;
    SvEnpsBuilder builder;
    GHashTable *labels; // to a membrane, counted from 1
    GArray *label_places;
    GArray *names[SV_ENPS_KINDS], *values[SV_ENPS_KINDS]; // the tokens in this block's lists
    gboolean has_structure;
} Reader;

static SvEnpsMembrane *membrane_at(Reader *reader, guint32 index) {
    return sv_enps_builder_membrane(&reader->builder, index);
}

static const char *word_of(Reader *reader, SvEnpsToken token) {
    return g_string_append_len(g_string_truncate(reader->builder.word, 0),
                               reader->lexer->text + token.span.begin,
                               token.span.end - token.span.begin)
        ->str;
}

static guint32 symbol_of(SvEnpsLexer *lexer, SvEnpsToken name, gpointer builder) {
    return sv_enps_builder_symbol(builder, lexer->text + name.span.begin,
                                  name.span.end - name.span.begin, name.place);
}

static SvEnpsToken read_label(SvEnpsLexer *lexer) {
    return lexer->token.kind == SV_ENPS_TOKEN_NUMBER
               ? sv_enps_next(lexer)
               : sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "a membrane's label");
}

static guint32 membrane_labelled(Reader *reader, SvEnpsToken label) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(reader->labels, word_of(reader, label)));
    if (!known)
        sv_enps_refuse(reader->lexer, label.place, "membrane \"%.*s\" is not listed in H",
                       SV_ENPS_QUOTE(reader->lexer, label));
    return known - 1;
}

// The last item of a block may go without its semicolon.
static void end_item(SvEnpsLexer *lexer) {
    if (lexer->token.kind != '}')
        sv_enps_expect(lexer, ';', "\";\"");
}

static SvEnpsToken read_name(SvEnpsLexer *lexer) {
    return sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "a name");
}

static SvEnpsToken read_value(SvEnpsLexer *lexer) {
    return lexer->token.kind == SV_ENPS_TOKEN_NAME ? sv_enps_next(lexer)
                                                   : sv_enps_expect_number(lexer);
}

// Gives the place for one more entry.
static guint32 read_list(SvEnpsLexer *lexer, SvEnpsToken (*read_entry)(SvEnpsLexer *),
                         GArray *entries) {
    char closing = lexer->token.kind == '(' ? ')' : '}';
    guint32 end = sv_enps_expect(lexer, closing == ')' ? '(' : '{', "a list").span.end;
    while (sv_enps_continues_to(lexer, closing)) {
        SvEnpsToken entry = read_entry(lexer);
        g_array_append_val(entries, entry);
        end = entry.span.end;
        sv_enps_accept(lexer, ',');
    }
    return end;
}

static void read_labels(Reader *reader) {
    SvEnpsLexer *lexer = reader->lexer;
    if (!sv_enps_token_is(lexer, lexer->token, "H"))
        sv_enps_refuse_token(lexer, "the list of membranes, \"H = {...};\"");
    SvPlace place = sv_enps_next(lexer).place;
    sv_enps_expect(lexer, '=', "\"=\"");
    read_list(lexer, read_label, reader->label_places);
    end_item(lexer);
    if (reader->label_places->len == 0)
        sv_enps_refuse(lexer, place, "H lists no membrane");
    for (guint i = 0; i < reader->label_places->len && !lexer->error; i++) {
        SvEnpsToken label = g_array_index(reader->label_places, SvEnpsToken, i);
        SvEnpsMembrane *membrane = membrane_at(
            reader, sv_enps_builder_add_membrane(&reader->builder, word_of(reader, label)));
        membrane->text.label = label.span;
        if (!g_hash_table_insert(reader->labels, (char *)membrane->name, GUINT_TO_POINTER(i + 1)))
            sv_enps_refuse(lexer, label.place, "H lists \"%s\" twice", membrane->name);
    }
}

static void read_tree(Reader *reader, guint32 parent, int depth) {
    SvEnpsLexer *lexer = reader->lexer;
    guint32 begin = sv_enps_expect(lexer, '[', depth ? "\"[\" or \"]\"" : "\"[\"").span.begin;
    SvEnpsToken label = read_label(lexer);
    guint32 index = membrane_labelled(reader, label);
    if (depth == SV_ENPS_DEEPEST_MEMBRANES)
        sv_enps_refuse(lexer, label.place, "membranes may be nested %d deep at most", depth);
    if (!lexer->error && membrane_at(reader, index)->text.tree.begin)
        sv_enps_refuse(lexer, label.place, "the structure has membrane \"%.*s\" twice",
                       SV_ENPS_QUOTE(lexer, label));
    if (lexer->error)
        return;
    SvEnpsMembrane *membrane = membrane_at(reader, index);
    membrane->text.tree.begin = begin;
    if (depth)
        sv_enps_builder_nest(&reader->builder, index, parent);
    else
        reader->builder.model->skin = index;
    while (lexer->token.kind != ']' && !lexer->error)
        read_tree(reader, index, depth + 1);
    membrane->text.closing.begin = sv_enps_next(lexer).span.begin;
    SvEnpsToken closing = read_label(lexer);
    membrane->text.tree.end = membrane->text.closing.end = closing.span.end;
    if (!lexer->error && !g_str_equal(word_of(reader, closing), membrane->name))
        sv_enps_builder_warn(&reader->builder, closing.place,
                             "this bracket closes membrane %s, whatever its label says",
                             membrane->name);
}

static void read_program(Reader *reader, guint32 membrane, SvEnpsToken keyword) {
    SvEnpsLexer *lexer = reader->lexer;
    SvEnpsBuilder *builder = &reader->builder;
    sv_enps_expect(lexer, '{', "\"{\"");
    SvEnpsProgram program = {membrane, .enzyme = SV_ENPS_NONE, .first_share = builder->shares->len,
                             .place = lexer->token.place,
                             .text.body.begin = lexer->token.span.begin};
    program.production = sv_enps_parse_formula(lexer, builder->nodes, symbol_of, builder);
    if (sv_enps_accept(lexer, '[')) {
        program.enzyme = symbol_of(lexer, read_name(lexer), builder);
        sv_enps_expect(lexer, SV_ENPS_TOKEN_ARROW, "\"->\"");
        sv_enps_expect(lexer, ']', "\"]\"");
    } else {
        sv_enps_expect(lexer, SV_ENPS_TOKEN_ARROW, "an operator, \"->\" or \"[enzyme ->]\"");
    }
    do {
        SvEnpsShare share = {
            sv_enps_expect(lexer, SV_ENPS_TOKEN_NUMBER, "a share such as 1|x").number};
        sv_enps_expect(lexer, '|', "\"|\"");
        share.variable = symbol_of(lexer, read_name(lexer), builder);
        g_array_append_val(builder->shares, share);
    } while (sv_enps_accept(lexer, '+'));
    program.text.body.end = lexer->read_end;
    sv_enps_expect(lexer, '}', "\"+\" or \"}\"");
    end_item(lexer);
    program.text.item = (SvEnpsSpan){keyword.span.begin, lexer->read_end};
    GError *error = NULL;
    if (!lexer->error && !sv_enps_builder_add_program(builder, program, &error))
        sv_enps_refuse_with(lexer, program.place, error);
}

static void read_item(Reader *reader, guint32 index) {
    SvEnpsLexer *lexer = reader->lexer;
    SvEnpsMembrane *membrane = membrane_at(reader, index);
    SvEnpsToken keyword =
        sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "var, var0, E, E0, pr or \"}\"");
    sv_enps_expect(lexer, '=', "\"=\"");
    if (sv_enps_token_is(lexer, keyword, "pr")) {
        read_program(reader, index, keyword);
        return;
    }
    for (int kind = 0; kind < SV_ENPS_KINDS; kind++) {
        if (sv_enps_token_is(lexer, keyword, name_lists[kind])) {
            membrane->text.names_end[kind] = read_list(lexer, read_name, reader->names[kind]);
        } else if (sv_enps_token_is(lexer, keyword, value_lists[kind])) {
            if (membrane->text.values_end[kind])
                sv_enps_refuse(lexer, keyword.place, "membrane %s has a second %s", membrane->name,
                               value_lists[kind]);
            membrane->text.values_end[kind] = read_list(lexer, read_value, reader->values[kind]);
        } else {
            continue;
        }
        end_item(lexer);
        return;
    }
    sv_enps_refuse(lexer, keyword.place, "expected var, var0, E, E0 or pr, not \"%.*s\"",
                   SV_ENPS_QUOTE(lexer, keyword));
}

static void declare_lists(Reader *reader, guint32 membrane, SvEnpsKind kind) {
    SvEnpsLexer *lexer = reader->lexer;
    GArray *names = reader->names[kind], *values = reader->values[kind];
    if (values->len > names->len)
        sv_enps_refuse(lexer, g_array_index(values, SvEnpsToken, names->len).place,
                       "%s has %u values, and %s names only %u", value_lists[kind], values->len,
                       name_lists[kind], names->len);
    for (guint i = 0; i < names->len && !lexer->error; i++) {
        SvEnpsToken name = g_array_index(names, SvEnpsToken, i);
        SvEnpsToken value =
            i < values->len ? g_array_index(values, SvEnpsToken, i) : (SvEnpsToken){};
        GArray *declarations = reader->builder.declarations;
        sv_enps_builder_declare(&reader->builder,
                                (SvEnpsDeclaration){symbol_of(lexer, name, &reader->builder),
                                                    membrane, value.number, kind,
                                                    .text = {name.span, value.span}},
                                name.place);
        // Real files put a name where the value would be ignored anyway.
        if (value.kind == SV_ENPS_TOKEN_NAME &&
            !g_array_index(declarations, SvEnpsDeclaration, declarations->len - 1).is_ignored)
            sv_enps_refuse(lexer, value.place, "expected a number, not \"%.*s\"",
                           SV_ENPS_QUOTE(lexer, value));
    }
    g_array_set_size(names, 0);
    g_array_set_size(values, 0);
}

static void read_block(Reader *reader, SvEnpsToken label) {
    SvEnpsLexer *lexer = reader->lexer;
    guint32 index = membrane_labelled(reader, label);
    if (lexer->error)
        return;
    SvEnpsMembrane *membrane = membrane_at(reader, index);
    if (membrane->text.block.end)
        sv_enps_refuse(lexer, label.place, "membrane %s has a second block", membrane->name);
    membrane->text.last_item_end = sv_enps_expect(lexer, '{', "\"{\"").span.end;
    while (sv_enps_continues_to(lexer, '}')) {
        read_item(reader, index);
        membrane->text.last_item_end = lexer->read_end;
    }
    sv_enps_accept(lexer, ';');
    membrane->text.block = (SvEnpsSpan){label.span.begin, lexer->read_end};
    for (int kind = 0; kind < SV_ENPS_KINDS; kind++)
        declare_lists(reader, index, kind);
}

static void see_that_all_are_there(Reader *reader, SvPlace start) {
    if (!reader->has_structure)
        sv_enps_refuse(reader->lexer, start, "the system has no \"structure = [...];\"");
    for (guint32 i = 0; i < reader->builder.membranes->len && !reader->lexer->error; i++) {
        const SvEnpsMembrane *membrane = membrane_at(reader, i);
        SvPlace place = g_array_index(reader->label_places, SvEnpsToken, i).place;
        if (!membrane->text.block.end)
            sv_enps_refuse(reader->lexer, place, "membrane %s has no block \"%s = {...};\"",
                           membrane->name, membrane->name);
        if (!membrane->text.tree.end) {
            sv_enps_builder_warn(&reader->builder, place,
                                 "membrane %s is not in the structure, and is put in the skin",
                                 membrane->name);
            sv_enps_builder_nest(&reader->builder, i, reader->builder.model->skin);
        }
    }
}

static void read_system(Reader *reader) {
    SvEnpsLexer *lexer = reader->lexer;
    SvEnpsModel *model = reader->builder.model;
    SvEnpsToken name = sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "a system, \"name = {...}\"");
    model->name = g_string_chunk_insert(model->strings, word_of(reader, name));
    sv_enps_expect(lexer, '=', "\"=\"");
    sv_enps_expect(lexer, '{', "\"{\"");
    read_labels(reader);
    while (sv_enps_continues_to(lexer, '}')) {
        SvEnpsToken label = read_label(lexer);
        sv_enps_expect(lexer, '=', "\"=\"");
        if (!sv_enps_token_is(lexer, label, "structure") || lexer->token.kind == '{') {
            read_block(reader, label);
            continue;
        }
        if (reader->has_structure)
            sv_enps_refuse(lexer, label.place, "the system has a second structure");
        reader->has_structure = TRUE;
        read_tree(reader, SV_ENPS_NONE, 0);
        end_item(lexer);
    }
    sv_enps_accept(lexer, ';');
    see_that_all_are_there(reader, name.place);
}

SvEnpsModel *sv_enps_parse_pep(SvEnpsLexer *lexer) {
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {lexer, .labels = labels};
    GArray **lists[] = {&reader.label_places, &reader.names[0], &reader.names[1], &reader.values[0],
                        &reader.values[1]};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_array_new(FALSE, FALSE, sizeof(SvEnpsToken));
    sv_enps_builder_init(&reader.builder);
    read_system(&reader);
    GError *error = NULL;
    SvEnpsModel *model = lexer->error ? NULL : sv_enps_builder_finish(&reader.builder, &error);
    if (error)
        sv_enps_refuse_with(lexer, sv_error_place(error), error);
    sv_enps_builder_clear(&reader.builder);
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_array_unref(*lists[i]);
    return model;
}

SvEnpsModel *sv_enps_read_pep(const char *text, gsize length, GError **error) {
    SvEnpsLexer lexer = sv_enps_lexer(text, length);
    g_autoptr(SvEnpsModel) model = sv_enps_parse_pep(&lexer);
    sv_enps_expect(&lexer, SV_ENPS_TOKEN_END, "nothing after the system");
    return sv_enps_lexer_finish(&lexer, error) ? g_steal_pointer(&model) : NULL;
}

SvEnpsModel *sv_enps_read_model(GBytes *bytes, GError **error) {
    if (sv_xml_is_likely(bytes))
        return sv_enps_read_xml(bytes, error);
    g_autoptr(GBytes) text = sv_input_decode(bytes, error);
    return text ? sv_enps_read_pep(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error)
                : NULL;
}
