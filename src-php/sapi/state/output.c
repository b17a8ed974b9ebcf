/* Output buffers, and the URL rewriter that works as one. */
#include "state/state.h"
#include "zend/output.h"

#include "ext/standard/basic_functions.h"

typedef struct {
    zend_output_globals buffers;
    url_adapt_state_ex_t session_urls;
    url_adapt_state_ex_t output_urls;
} output;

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
    OX_SWAP(*ZEND_MODULE_GLOBALS_BULK(output), state->buffers);
    ox_swap_rewriter(&BG(url_adapt_session_ex), &state->session_urls);
    ox_swap_rewriter(&BG(url_adapt_output_ex), &state->output_urls);
}

OX_STEP(begin) {
    ox_start_output();
}

OX_STEP(end) {
    php_output_deactivate();
    /* Or what is printed between requests goes to the process's standard output. */
    OG(flags) = PHP_OUTPUT_DISABLED;
    ox_clear_rewriter(&BG(url_adapt_session_ex));
    ox_clear_rewriter(&BG(url_adapt_output_ex));
}

const ox_piece ox_output = {
    .size = sizeof(output), .begin = begin, .suspend = swap, .resume = swap, .end = end};
