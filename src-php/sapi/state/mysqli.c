/* The last connection error, which names a user, and the choice of mysqli_report(). */
#include "state/state.h"

#if __has_include("ext/mysqli/php_mysqli_structs.h")
#include "ext/mysqli/php_mysqli_structs.h"

typedef struct {
    zend_long error_number;
    char *error_message;
    zend_long report_mode;
} mysqli;

OX_STEP(swap) {
    zend_mysqli_globals *thread = globals;
    mysqli *state = own;
    OX_SWAP(thread->error_no, state->error_number);
    OX_SWAP(thread->error_msg, state->error_message);
    OX_SWAP(thread->report_mode, state->report_mode);
}

OX_STEP(begin) {
    ((zend_mysqli_globals *)globals)->report_mode = ((const mysqli *)boot)->report_mode;
}

OX_STEP(end) {
    mysqli used = {0};
    swap(&used, boot, globals);
    if (used.error_message) {
        efree(used.error_message);
    }
}

const ox_piece ox_mysqli = {.extension = "mysqli",
                            .size = sizeof(mysqli),
                            .begin = begin,
                            .suspend = swap,
                            .resume = swap,
                            .end = end};
#else
const ox_piece ox_mysqli = {0};
#endif
