/* The callback of assert_options(). Like assert.*, it goes back when all requests have ended. */
#include "state/state.h"
#include "symbols.h"

/* The first of some globals that no header declares, and that their directives lead to. */
static zval *callback(void) {
    static __thread zval *found;
    if (!found) {
        found = ts_resource(*(ts_rsrc_id *)ox_directive("assert.active")->mh_arg2);
    }
    return found;
}

OX_STEP(suspend) {
    if (own == boot) {
        ZVAL_COPY((zval *)own, callback());
    }
}

OX_STEP(resume) {
    if (own == boot) {
        zval_ptr_dtor(own);
    }
}

OX_STEP(end) {
    if (ox->in_flight == 1) {
        zval used = *callback();
        ZVAL_COPY(callback(), (const zval *)boot);
        zval_ptr_dtor(&used);
    }
}

const ox_piece ox_assertions = {
    .size = sizeof(zval), .suspend = suspend, .resume = resume, .end = end};
