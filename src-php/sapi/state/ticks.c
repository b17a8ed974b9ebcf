/* Tick functions. The bootstrap's stay at the head of PHP's list, and a request's follow them. */
#include "state/state.h"

#include "ext/standard/basic_functions.h"

typedef struct {
    size_t count;    /* in the bootstrap's storage */
    zend_llist held; /* while the request is suspended, the last first */
} ticks;

static size_t registered(void) {
    return BG(user_tick_functions) ? zend_llist_count(BG(user_tick_functions)) : 0;
}

static void move_last(zend_llist *from, zend_llist *to) {
    llist_dtor_func_t destructor = from->dtor;
    zend_llist_add_element(to, from->tail->data);
    from->dtor = NULL;
    zend_llist_remove_tail(from);
    from->dtor = destructor;
}

OX_STEP(suspend) {
    ticks *state = own;
    state->count = registered();
    while (registered() > ((const ticks *)boot)->count) {
        state->held.size = BG(user_tick_functions)->size;
        move_last(BG(user_tick_functions), &state->held);
    }
}

OX_STEP(resume) {
    ticks *state = own;
    while (state->held.tail) {
        move_last(&state->held, BG(user_tick_functions));
    }
}

OX_STEP(release) {
    while (registered() > ((const ticks *)boot)->count) {
        zend_llist_remove_tail(BG(user_tick_functions));
    }
}

const ox_piece ox_ticks = {
    .size = sizeof(ticks), .suspend = suspend, .resume = resume, .release = release};
