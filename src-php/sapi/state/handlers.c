/*
 * Error and exception handlers. They are the worker's and outlive a request. But libraries set one
 * around a single call, and that call may be the one that suspends, so what a request has set
 * leaves the thread with it until it ends.
 */
#include "state/state.h"

typedef struct {
    zval handler;
    int mask;
} level;

/* One of PHP's two stacks. Exception handlers have no masks. */
typedef struct {
    zval *top;
    zend_stack *below;
    int *mask;
    zend_stack *masks;
} chain;

typedef struct {
    zval shared_top; /* the top and the depth when the request got the thread */
    int shared_depth;
    zend_stack taken; /* of levels, the topmost first */
    bool running;     /* it was suspended inside the handler, which PHP unsets for that time */
} holding;

static chain chain_of(int kind) {
    if (kind == 0) {
        return (chain){&EG(user_error_handler), &EG(user_error_handlers),
                       &EG(user_error_handler_error_reporting),
                       &EG(user_error_handlers_error_reporting)};
    }
    return (chain){&EG(user_exception_handler), &EG(user_exception_handlers), NULL, NULL};
}

/* Mirrors restore_error_handler(). */
static level pop(chain from) {
    level popped = {*from.top, from.mask ? *from.mask : 0};
    *from.top = *(zval *)zend_stack_top(from.below);
    zend_stack_del_top(from.below);
    if (from.mask) {
        *from.mask = *(int *)zend_stack_top(from.masks);
        zend_stack_del_top(from.masks);
    }
    return popped;
}

/* Mirrors set_error_handler(). */
static void push(chain onto, const level *pushed) {
    zend_stack_push(onto.below, onto.top);
    *onto.top = pushed->handler;
    if (onto.mask) {
        zend_stack_push(onto.masks, onto.mask);
        *onto.mask = pushed->mask;
    }
}

static bool put_back_running_handler(const holding *held, chain of) {
    bool unset = Z_ISUNDEF_P(of.top) && !Z_ISUNDEF(held->shared_top) &&
                 zend_stack_count(of.below) == held->shared_depth;
    if (unset) {
        ZVAL_COPY(of.top, &held->shared_top);
    }
    return unset;
}

void ox_restore_lost_handlers(void) {
    put_back_running_handler(ox_storage_of(&ox_handlers), chain_of(0));
}

static void release_shared_top(holding *held) {
    zval top = held->shared_top;
    ZVAL_UNDEF(&held->shared_top);
    zval_ptr_dtor(&top);
}

OX_STEP(arrive) {
    for (int kind = 0; kind < 2 && own != boot; kind++) {
        holding *held = (holding *)own + kind;
        chain of = chain_of(kind);
        zval earlier = held->shared_top;
        ZVAL_COPY(&held->shared_top, of.top);
        held->shared_depth = zend_stack_count(of.below);
        if (held->running) {
            Z_TRY_DELREF_P(of.top);
            ZVAL_UNDEF(of.top);
            held->running = false;
        }
        for (; !zend_stack_is_empty(&held->taken); zend_stack_del_top(&held->taken)) {
            push(of, zend_stack_top(&held->taken));
        }
        zend_stack_destroy(&held->taken);
        zend_stack_init(&held->taken, sizeof(level));
        /* A handler that a neighbour has dropped stays: its destructor can't run here. */
        if (Z_REFCOUNTED(earlier) && Z_REFCOUNT(earlier) > 1) {
            zval_ptr_dtor(&earlier);
        }
    }
}

OX_STEP(suspend) {
    for (int kind = 0; kind < 2 && own != boot; kind++) {
        holding *held = (holding *)own + kind;
        chain of = chain_of(kind);
        while (zend_stack_count(of.below) > held->shared_depth) {
            level popped = pop(of);
            zend_stack_push(&held->taken, &popped);
        }
        held->running = put_back_running_handler(held, of);
    }
}

OX_STEP(release) {
    release_shared_top(own);
    release_shared_top((holding *)own + 1);
}

const ox_piece ox_handlers = {.size = 2 * sizeof(holding),
                              .begin = arrive,
                              .suspend = suspend,
                              .resume = arrive,
                              .release = release};
