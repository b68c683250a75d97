// The search tree, built from the trace. Nodes arrive depth first, so only those on the current
// path can still grow, and each knows the width that it takes when drawn.
#pragma once

#include "ui/csp/graph.h"

#include "engine/core/job.h"

enum { SV_TREE_MOST_NODES = 1100000, SV_TREE_MOST_REMOVALS = 16000000 };

typedef struct {
    guint32 parent, first_child, next_sibling; // 0 for none; node 0 is above all the roots
    guint32 variable;                          // SV_NONE for a root
    guint32 first_removal;
    guint32 width;  // in leaves, unfolded, of the children that are finished
    guint32 size;   // nodes, once finished
    guint32 height; // levels below
    guint32 value;  // SV_NONE beyond 32 bits
    guint8 kind;    // an SvCspNodeKind
    guint8 refutes : 1, has_solution : 1, is_folded : 1, is_open : 1;
} SvTreeNode;

typedef struct {
    GArray *nodes, *removals;
    GArray *path;   // of guint32: the open nodes, from node 0 down
    GArray *levels; // for each number of assignments, the length of the path down to its node
    GArray *steps;  // for each traced node, its index
    guint depth;
    gboolean is_overgrown;
} SvTree;

void sv_tree_init(SvTree *tree);
void sv_tree_clear(SvTree *tree);
void sv_tree_add(SvTree *tree, SvEvent event);

static inline SvTreeNode *sv_tree_node(const SvTree *tree, guint32 index) {
    return &g_array_index(tree->nodes, SvTreeNode, index);
}

// The width of each node on the path, with what is still open below it.
guint32 *sv_tree_open_widths(const SvTree *tree);
guint32 sv_tree_closed_width(const SvTreeNode *node);

// Folds or unfolds a finished subtree.
void sv_tree_toggle(SvTree *tree, guint32 index);

// The domains as they were at a node.
GBytes *sv_tree_snapshot(const SvTree *tree, const SvCspGraph *graph, guint32 index);
