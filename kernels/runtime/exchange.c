#include "kernels/runtime/exchange.h"

#include "kernels/runtime/portable.h"
#include "kernels/runtime/wait.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct SvExchange {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char *items;
    size_t item_bytes, count, capacity;
    int busy, hungry;
    atomic_int demand;
    atomic_bool called_off;
};

// As everywhere in the program, running out of memory for bookkeeping ends it.
static void *must(void *memory) {
    if (!memory)
        abort();
    return memory;
}

SvExchange *sv_exchange_new(size_t item_bytes) {
    SvExchange *exchange = must(calloc(1, sizeof *exchange));
    pthread_mutex_init(&exchange->lock, NULL);
    pthread_cond_init(&exchange->changed, NULL);
    exchange->item_bytes = item_bytes;
    return exchange;
}

void sv_exchange_free(SvExchange *exchange) {
    pthread_mutex_destroy(&exchange->lock);
    pthread_cond_destroy(&exchange->changed);
    free(exchange->items);
    free(exchange);
}

static void update_demand(SvExchange *exchange) {
    exchange->demand = SV_MAX(exchange->hungry - (int)exchange->count, 0);
}

static bool is_finished(const SvExchange *exchange) {
    return exchange->count == 0 && exchange->busy == 0;
}

void sv_exchange_give(SvExchange *exchange, const void *items, size_t count) {
    pthread_mutex_lock(&exchange->lock);
    if (exchange->count + count > exchange->capacity) {
        exchange->capacity = 2 * (exchange->count + count);
        exchange->items = must(realloc(exchange->items, exchange->capacity * exchange->item_bytes));
    }
    memcpy(exchange->items + exchange->count * exchange->item_bytes, items,
           count * exchange->item_bytes);
    exchange->count += count;
    update_demand(exchange);
    pthread_mutex_unlock(&exchange->lock);
    for (size_t i = 0; i < count; i++)
        pthread_cond_signal(&exchange->changed);
}

size_t sv_exchange_take(SvExchange *exchange, void *items, size_t most, double deadline) {
    pthread_mutex_lock(&exchange->lock);
    exchange->hungry++;
    update_demand(exchange);
    while (exchange->count == 0 && exchange->busy > 0 && !exchange->called_off &&
           sv_wait_until(&exchange->changed, &exchange->lock, deadline)) {
    }
    size_t count = SV_MIN(most, exchange->count);
    // A searcher that leaves empty stays hungry, since those it waits for may only run after it.
    if (count > 0) {
        exchange->count -= count;
        memcpy(items, exchange->items + exchange->count * exchange->item_bytes,
               count * exchange->item_bytes);
        exchange->busy++;
        exchange->hungry--;
        update_demand(exchange);
    }
    pthread_mutex_unlock(&exchange->lock);
    return count;
}

void sv_exchange_rest(SvExchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->busy--;
    if (is_finished(exchange))
        pthread_cond_broadcast(&exchange->changed);
    pthread_mutex_unlock(&exchange->lock);
}

int sv_exchange_demand(const SvExchange *exchange) {
    return atomic_load_explicit(&exchange->demand, memory_order_relaxed);
}

bool sv_exchange_is_finished(SvExchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    bool finished = is_finished(exchange);
    pthread_mutex_unlock(&exchange->lock);
    return finished;
}

void sv_exchange_open_slice(SvExchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->called_off = false;
    exchange->hungry = 0;
    update_demand(exchange);
    pthread_mutex_unlock(&exchange->lock);
}

void sv_exchange_call_off(SvExchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->called_off = true;
    pthread_cond_broadcast(&exchange->changed);
    pthread_mutex_unlock(&exchange->lock);
}

bool sv_exchange_is_called_off(const SvExchange *exchange) {
    return atomic_load_explicit(&exchange->called_off, memory_order_relaxed);
}
