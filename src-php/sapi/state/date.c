/* What DateTime::getLastErrors() returns. The default time zone is the worker's. */
#include "state/state.h"
#include "symbols.h"

#include "ext/date/php_date.h"

OX_STEP(swap) {
    OX_SWAP(((zend_date_globals *)globals)->last_errors, *(timelib_error_container **)own);
}

OX_STEP(end) {
    zend_date_globals *date = globals;
    if (date->last_errors) {
        /* This hook frees the errors, and would free the time zones that objects still use. */
        HashTable *zones = date->tzcache;
        date->tzcache = NULL;
        ox_extension("date")->post_deactivate_func();
        date->tzcache = zones;
    }
}

const ox_piece ox_date = {.extension = "date",
                          .size = sizeof(timelib_error_container *),
                          .suspend = swap,
                          .resume = swap,
                          .end = end};
