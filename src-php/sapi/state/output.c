/* Output buffers, and the URL rewriter that works as one. */
#include "state/state.h"

#include "ext/standard/basic_functions.h"
#include "zend_smart_str.h"

typedef struct {
    zend_output_globals buffers;
    url_adapt_state_ex_t session_urls;
    url_adapt_state_ex_t output_urls;
} output;

/* The tags and the kind come from ini and from PHP's start, and stay with the thread. */
static void swap_rewriter(url_adapt_state_ex_t *thread, url_adapt_state_ex_t *state) {
    state->tags = thread->tags;
    state->type = thread->type;
    OX_SWAP(*thread, *state);
}

/* Mirrors the url_scanner's RSHUTDOWN. */
static void clear_rewriter(url_adapt_state_ex_t *thread) {
    if (!thread->active && !thread->url_app.s) {
        return;
    }
    url_adapt_state_ex_t used = {0};
    swap_rewriter(thread, &used);
    smart_str *texts[] = {&used.tag,    &used.arg,      &used.val,     &used.buf,
                          &used.result, &used.form_app, &used.url_app, &used.attr_val};
    for (size_t i = 0; i < OX_COUNT(texts); i++) {
        smart_str_free(texts[i]);
    }
}

/* After a longjmp. As in FPM, what a handler that died was given isn't sent. */
void ox_abandon_output_handler(void) {
    if (!(OG(flags) & PHP_OUTPUT_ACTIVATED)) {
        /* PHP gave up all buffering, and would now print to the process's standard output. */
        OG(flags) = PHP_OUTPUT_DISABLED;
    } else if (OG(running)) {
        OG(running)->flags |= PHP_OUTPUT_HANDLER_DISABLED;
        OG(running) = NULL;
    }
}

OX_STEP(swap) {
    output *state = own;
    OX_SWAP(*TSRMG_BULK_STATIC(output_globals_id, zend_output_globals *), state->buffers);
    swap_rewriter(&BG(url_adapt_session_ex), &state->session_urls);
    swap_rewriter(&BG(url_adapt_output_ex), &state->output_urls);
}

/* Mirrors php_request_startup(). */
OX_STEP(begin) {
    php_output_activate();
    if (PG(output_handler) && PG(output_handler)[0]) {
        zval name;
        ZVAL_STRING(&name, PG(output_handler));
        php_output_start_user(&name, 0, PHP_OUTPUT_HANDLER_STDFLAGS);
        zval_ptr_dtor(&name);
    } else if (PG(output_buffering)) {
        size_t chunk = PG(output_buffering) > 1 ? PG(output_buffering) : 0;
        php_output_start_user(NULL, chunk, PHP_OUTPUT_HANDLER_STDFLAGS);
    } else if (PG(implicit_flush)) {
        php_output_set_implicit_flush(true);
    }
}

OX_STEP(end) {
    php_output_deactivate();
    /* Or what is printed between requests goes to the process's standard output. */
    OG(flags) = PHP_OUTPUT_DISABLED;
    clear_rewriter(&BG(url_adapt_session_ex));
    clear_rewriter(&BG(url_adapt_output_ex));
}

const ox_piece ox_output = {
    .size = sizeof(output), .begin = begin, .suspend = swap, .resume = swap, .end = end};
