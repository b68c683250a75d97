// Where the searchers of one tree trade work: a stack of equal-sized items, newest first. CPU
// threads and the thread that drives the GPU are all searchers. Safe on any thread.
#pragma once

#include <stddef.h>

typedef struct SvExchange SvExchange;

SvExchange *sv_exchange_new(size_t item_bytes);
void sv_exchange_free(SvExchange *exchange);

void sv_exchange_give(SvExchange *exchange, const void *items, size_t count);

// Takes up to `most` items for a searcher that has none. It waits for them until `deadline`, unless
// the slice is called off or the tree is finished. A searcher that got some counts as busy until it
// calls sv_exchange_rest().
size_t sv_exchange_take(SvExchange *exchange, void *items, size_t most, double deadline);
void sv_exchange_rest(SvExchange *exchange);

// How many more items the searchers that came away empty could use. Cheap enough to poll.
int sv_exchange_demand(const SvExchange *exchange);

// No item is left and nobody is busy.
bool sv_exchange_is_finished(SvExchange *exchange);

// Calling a slice off sends waiting searchers away, until the next one opens.
void sv_exchange_open_slice(SvExchange *exchange);
void sv_exchange_call_off(SvExchange *exchange);
bool sv_exchange_is_called_off(const SvExchange *exchange);
