/* The last error, the connection's status, and how errors are being reported. */
#include "state/state.h"

typedef struct {
    int type;
    int line;
    zend_string *message;
    zend_string *file;
    __typeof__(((php_core_globals *)0)->connection_status) connection_status;
    int error_reporting;
    zend_error_handling_t handling;
    zend_class_entry *exception_class;
    zend_class_entry *fake_scope;
} last_error;

OX_STEP(swap) {
    last_error *state = own;
    OX_SWAP(PG(last_error_type), state->type);
    OX_SWAP(PG(last_error_lineno), state->line);
    OX_SWAP(PG(last_error_message), state->message);
    OX_SWAP(PG(last_error_file), state->file);
    OX_SWAP(PG(connection_status), state->connection_status);
    OX_SWAP(EG(error_handling), state->handling);
    OX_SWAP(EG(exception_class), state->exception_class);
    OX_SWAP(EG(fake_scope), state->fake_scope);
    state->error_reporting = EG(error_reporting);
}

OX_STEP(clear) {
    if (PG(last_error_message)) {
        zend_string_release(PG(last_error_message));
        zend_string_release(PG(last_error_file));
    }
    PG(last_error_message) = PG(last_error_file) = NULL;
    PG(last_error_type) = PG(last_error_lineno) = 0;
    PG(connection_status) = PHP_CONNECTION_NORMAL;
}

OX_STEP(begin) {
    clear(own, boot, globals);
    EG(exit_status) = 0;
    EG(error_reporting) = ((const last_error *)boot)->error_reporting;
    if (ox->in_flight == 1) {
        zend_memory_reset_peak_usage();
    }
}

const ox_piece ox_last_error = {
    .size = sizeof(last_error), .begin = begin, .suspend = swap, .resume = swap, .end = clear};
