#include "ui/csp/tree.h"

// Smaller failed subtrees take little more room than their fold would.
enum { SMALLEST_FOLDED = 8 };

typedef struct {
    guint32 word : 31, is_cut : 1, low, high;
} Removal;

void sv_tree_init(SvTree *tree) {
    *tree = (SvTree){
        g_array_new(FALSE, FALSE, sizeof(SvTreeNode)), g_array_new(FALSE, FALSE, sizeof(Removal)),
        g_array_new(FALSE, TRUE, sizeof(guint32)), g_array_new(FALSE, TRUE, sizeof(guint32)),
        g_array_new(FALSE, FALSE, sizeof(guint32))};
    g_array_append_vals(tree->nodes, &(SvTreeNode){.variable = SV_NONE, .is_open = TRUE}, 1);
    g_array_set_size(tree->path, 1);
}

void sv_tree_clear(SvTree *tree) {
    GArray *arrays[] = {tree->nodes, tree->removals, tree->path, tree->levels, tree->steps};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
}

guint32 sv_tree_closed_width(const SvTreeNode *node) {
    return node->is_folded ? 1 : MAX(node->width, 1);
}

// Finishes the nodes below the first `length` of the path. Gives the highest of them, or 0.
static guint32 shorten_path(SvTree *tree, guint length) {
    guint32 index = 0;
    for (; tree->path->len > length; g_array_set_size(tree->path, tree->path->len - 1)) {
        SvTreeNode *node = sv_tree_node(
                       tree, index = g_array_index(tree->path, guint32, tree->path->len - 1)),
                   *parent = sv_tree_node(tree, node->parent);
        node->is_open = FALSE;
        node->size = tree->nodes->len - index;
        node->is_folded = !node->has_solution && node->size >= SMALLEST_FOLDED;
        parent->width += sv_tree_closed_width(node);
        parent->height = MAX(parent->height, node->height + 1);
        parent->has_solution |= node->has_solution;
    }
    return index;
}

void sv_tree_add(SvTree *tree, SvEvent event) {
    gboolean is_root = event.kind == SV_CSP_EVENT_ROOT,
             refutes = (event.kind & SV_CSP_EVENT_REFUTES) != 0;
    if (event.kind >= SV_CSP_EVENT_REMOVAL) {
        if (!tree->is_overgrown)
            g_array_append_vals(tree->removals,
                                &(Removal){event.fields[0], event.kind == SV_CSP_EVENT_CUT,
                                           event.fields[1], event.fields[2]},
                                1);
        return;
    }
    tree->is_overgrown |=
        tree->nodes->len >= SV_TREE_MOST_NODES || tree->removals->len >= SV_TREE_MOST_REMOVALS;
    guint level = is_root ? 0 : event.fields[2];
    if (tree->is_overgrown || (!is_root && level >= tree->levels->len))
        return;
    guint32 sibling = shorten_path(tree, is_root ? 1 : g_array_index(tree->levels, guint32, level)),
            index = tree->nodes->len;
    SvTreeNode node = {g_array_index(tree->path, guint32, tree->path->len - 1),
                       .variable = is_root ? SV_NONE : event.fields[0],
                       .first_removal = tree->removals->len,
                       .value = event.fields[1],
                       .kind = event.kind % SV_CSP_EVENT_REFUTES,
                       .refutes = refutes,
                       .is_open = TRUE};
    node.has_solution = node.kind == SV_CSP_NODE_SOLUTION;
    *(sibling ? &sv_tree_node(tree, sibling)->next_sibling
              : &sv_tree_node(tree, node.parent)->first_child) = index;
    g_array_append_val(tree->nodes, node);
    g_array_append_val(tree->path, index);
    // A refutation stays on its level: what follows hangs below it.
    g_array_append_val(g_array_set_size(tree->levels, level + (!is_root && !refutes)),
                       tree->path->len);
    tree->depth = MAX(tree->depth, tree->path->len - 1);
    if (!is_root)
        g_array_append_val(tree->steps, index);
}

guint32 *sv_tree_open_widths(const SvTree *tree) {
    guint32 *widths = g_new0(guint32, tree->path->len + 1);
    for (guint i = tree->path->len; i-- > 0;)
        widths[i] = MAX(
            sv_tree_node(tree, g_array_index(tree->path, guint32, i))->width + widths[i + 1], 1);
    return widths;
}

void sv_tree_toggle(SvTree *tree, guint32 index) {
    SvTreeNode *node = sv_tree_node(tree, index);
    if (node->is_open || !node->first_child)
        return;
    guint32 before = sv_tree_closed_width(node);
    node->is_folded = !node->is_folded;
    for (guint32 change = sv_tree_closed_width(node) - before; !node->is_open;
         node->width += change)
        node = sv_tree_node(tree, node->parent);
}

GBytes *sv_tree_snapshot(const SvTree *tree, const SvCspGraph *graph, guint32 index) {
    SvCspSnapshot *snapshot = sv_csp_blank_snapshot(graph);
    const SvTreeNode *own = sv_tree_node(tree, index);
    for (guint32 at = index; at; at = sv_tree_node(tree, at)->parent) {
        const SvTreeNode *node = sv_tree_node(tree, at);
        for (guint i = node->first_removal;
             i < (at + 1 < tree->nodes->len ? node[1].first_removal : tree->removals->len); i++) {
            Removal removal = g_array_index(tree->removals, Removal, i);
            guint64 bits = (guint64)removal.high << 32 | removal.low;
            guint64 *word = sv_csp_snapshot_domains(snapshot) + removal.word;
            *word = removal.is_cut ? MAX(*word, bits) : *word & ~bits;
            sv_csp_snapshot_removed(snapshot)[removal.word] |=
                node == own && node->variable != SV_NONE ? bits : 0;
        }
        if (node->variable != SV_NONE && node->value != SV_NONE && !node->refutes)
            sv_csp_snapshot_assign(graph, snapshot, node->variable, node->value);
    }
    if (own->variable != SV_NONE) {
        snapshot->step = own->refutes ? SV_CSP_STEP_REFUTE : SV_CSP_STEP_ASSIGN;
        snapshot->node = own->kind;
        snapshot->variable = own->variable;
        snapshot->value = own->value;
    }
    for (guint i = 0; own->kind == SV_CSP_NODE_FAILURE && i < snapshot->variable_count; i++)
        snapshot->other = i != own->variable && sv_csp_standing(graph, snapshot, i).count == 0
                              ? i
                              : snapshot->other;
    return sv_csp_wrap_snapshot(snapshot);
}
