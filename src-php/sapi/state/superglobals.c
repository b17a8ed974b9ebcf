/* The superglobals, all but $_ENV, and the raw input that filter_input() reads. */
#include "state/garbage.h"
#include "state/state.h"
#include "zend/symbols.h"

#include "ext/filter/php_filter.h"
#include "php_variables.h"

#define NAME(text)                                                                                 \
    { text, sizeof(text) - 1 }

/* In the order in which PHP creates them; $_SESSION is left to session_start(). */
static const ox_text names[] = {NAME("_GET"),   NAME("_POST"),    NAME("_COOKIE"), NAME("_SERVER"),
                                NAME("_FILES"), NAME("_REQUEST"), NAME("_SESSION")};
#define CREATED (OX_COUNT(names) - 1)

typedef struct {
    zval variables[OX_COUNT(names)];
    zval parsed[NUM_TRACK_VARS];
} superglobals;

static void swap_variable(const ox_text *name, zval *held) {
    zval *variable = zend_hash_str_find(&EG(symbol_table), name->data, name->length);
    zval previous = {0};
    if (variable) {
        ZVAL_COPY_VALUE(&previous, variable);
        ZVAL_NULL(variable);
    }
    if (!Z_ISUNDEF_P(held)) {
        zend_hash_str_update(&EG(symbol_table), name->data, name->length, held);
    } else if (variable) {
        zend_hash_str_del(&EG(symbol_table), name->data, name->length);
    }
    ZVAL_COPY_VALUE(held, &previous);
}

OX_STEP(swap) {
    superglobals *state = own;
    for (size_t i = 0; i < OX_COUNT(names); i++) {
        swap_variable(&names[i], &state->variables[i]);
    }
    for (int track = 0; track < NUM_TRACK_VARS; track++) {
        if (track != TRACK_VARS_ENV) {
            OX_SWAP(PG(http_globals)[track], state->parsed[track]);
        }
    }
}

/* PHP fills this through the input filter, one variable at a time; a shared copy is cheaper. */
void ox_create_server_variables(void) {
    zend_is_auto_global(ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER));
    zend_module_entry *filter = ox_extension("filter");
    if (filter) {
        zval *raw = &((zend_filter_globals *)ox_globals(filter))->server_array;
        zval_ptr_dtor(raw);
        ZVAL_COPY(raw, &PG(http_globals)[TRACK_VARS_SERVER]);
    }
}

/*
 * PHP creates $_SERVER and $_REQUEST when it compiles a file that names them. Code that is loaded
 * already is never compiled again, so each request gets them all at once.
 */
static void parse_input(void) {
    sapi_activate();
    if (PG(expose_php) && !SG(headers_sent)) {
        sapi_add_header(SAPI_PHP_VERSION_HEADER, sizeof(SAPI_PHP_VERSION_HEADER) - 1, true);
    }
    for (size_t i = 0; i < CREATED; i++) {
        zend_auto_global *global =
            zend_hash_str_find_ptr(CG(auto_globals), names[i].data, names[i].length);
        global->armed = global->auto_global_callback(global->name);
    }
    ox_create_server_variables();
}

/* As in FPM, the warnings about too much input come before any handler of the application. */
OX_STEP(begin) {
    zend_hash_str_del(&EG(symbol_table), ZEND_STRL("_SESSION"));
    int handled = EG(user_error_handler_error_reporting);
    zend_execute_data *frame = EG(current_execute_data);
    EG(user_error_handler_error_reporting) = 0;
    EG(current_execute_data) = NULL;
    PG(during_request_startup) = true;
    volatile bool bailed_out = false;
    zend_try {
        parse_input();
    }
    zend_catch {
        bailed_out = true;
    }
    zend_end_try();
    PG(during_request_startup) = false;
    EG(current_execute_data) = frame;
    EG(user_error_handler_error_reporting) = handled;
    if (bailed_out) {
        zend_bailout();
    }
}

OX_STEP(release) {
    /* The keys stay, which saves the next request from adding them again. */
    for (size_t i = 0; i < CREATED; i++) {
        zval *variable = zend_hash_str_find(&EG(symbol_table), names[i].data, names[i].length);
        if (variable) {
            zval old = *variable;
            ZVAL_EMPTY_ARRAY(variable);
            zval_ptr_dtor(&old);
        }
    }
    for (int track = 0; track < NUM_TRACK_VARS; track++) {
        if (track != TRACK_VARS_ENV) {
            ox_release(&PG(http_globals)[track]);
        }
    }
    if (zend_hash_str_del(&EG(symbol_table), ZEND_STRL("_SESSION")) == SUCCESS) {
        ox_collect_leftovers();
    }
}

const ox_piece ox_superglobals = {.size = sizeof(superglobals),
                                  .begin = begin,
                                  .suspend = swap,
                                  .resume = swap,
                                  .release = release};

static void reveal_filter_globals(void) {
    ox_reveal_globals("filter", "filter.default");
}

OX_STEP(swap_raw_input) {
    zend_filter_globals *thread = globals;
    zend_filter_globals *state = own;
    OX_SWAP(thread->get_array, state->get_array);
    OX_SWAP(thread->post_array, state->post_array);
    OX_SWAP(thread->cookie_array, state->cookie_array);
    OX_SWAP(thread->server_array, state->server_array);
    OX_SWAP(thread->env_array, state->env_array);
}

OX_STEP(end_raw_input) {
    zend_filter_globals *thread = globals;
    ox_release(&thread->get_array);
    ox_release(&thread->post_array);
    ox_release(&thread->cookie_array);
    ox_release(&thread->server_array);
    ox_release(&thread->env_array);
}

const ox_piece ox_filter = {.extension = "filter",
                            .size = sizeof(zend_filter_globals),
                            .startup = reveal_filter_globals,
                            .suspend = swap_raw_input,
                            .resume = swap_raw_input,
                            .end = end_raw_input};
