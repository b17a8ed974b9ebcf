#include "request/pieces.h"
#include "request/faults/faults.h"
#include "request/ini/ini.h"
#include "request/locks.h"
#include "request/shutdown_functions.h"
#include "state/garbage.h"
#include "zend/symbols.h"

#include "ext/session/php_session.h"
#include "ext/standard/basic_functions.h"

/* How often a step that PHP code breaks off is tried, each time with less left to do. */
#define STEP_ATTEMPTS 4

/* How often destructors may leave new objects for the releases to find. */
#define RELEASE_ROUNDS 8

/* They begin in this order and end in reverse, so a request ends as in php_request_shutdown(). */
static const ox_piece *const common_pieces[] = {
    &ox_last_error,
    &ox_leftovers,
    &ox_semaphores,
    &ox_pgsql,
    &ox_gmp,
    &ox_soap,
    &ox_phar,
    &ox_handlers,
    &ox_assertions,
    &ox_environment_changes,
    &ox_locale,
    &ox_fonts,
    &ox_pcre,
    &ox_random,
    &ox_date,
    &ox_libxml,
    &ox_open_basedir,
    &ox_ini_moves,
    &ox_mbstring,
    &ox_mbregex,
    &ox_mysqli,
    &ox_intl,
    &ox_openssl,
    &ox_posix,
    &ox_sockets,
    &ox_standard,
    &ox_ticks,
    &ox_filesystem,
    &ox_directory,
    &ox_sapi_state,
    &ox_body,
    &ox_secure_cookie,
    &ox_htaccess_values,
    &ox_output,
    &ox_shutdown_functions,
    &ox_ini,
    &ox_shared_ini,
    &ox_filter,
    &ox_superglobals,
    &ox_zlib,
    &ox_leftovers,
    &ox_headers,
    &ox_session,
};

typedef struct {
    const ox_piece *piece;
    const zend_module_entry *extension;
    size_t offset;
} place;

static place *places;
static size_t place_count;
static size_t storage_size;

static __thread bool bootstrap_aside;

bool ox_add_piece(const ox_piece *piece) {
    const zend_module_entry *extension = piece->extension ? ox_extension(piece->extension) : NULL;
    if (piece->extension && !extension) {
        return true;
    }
    if (extension && piece->globals_size && piece->globals_size != extension->globals_size) {
        zend_error(E_CORE_WARNING, "This release of PHP has changed the globals of %s",
                   piece->extension);
        return false;
    }
    if (piece->startup) {
        piece->startup();
    }
    places = safe_perealloc(places, place_count + 1, sizeof(*places), 0, true);
    places[place_count++] = (place){piece, extension, storage_size};
    storage_size += ZEND_MM_ALIGNED_SIZE_EX(piece->size, 16);
    return true;
}

bool ox_add_common_pieces(void) {
    /* PHP starts it at -1, and where it lies depends on a flag that no header records. */
    if (BG(umask) != -1) {
        zend_error(E_CORE_WARNING, "This PHP must be compiled with -pthread if it is thread-safe,"
                                   " and else without");
        return false;
    }
    for (size_t i = 0; i < OX_COUNT(common_pieces); i++) {
        if (!ox_add_piece(common_pieces[i])) {
            return false;
        }
    }
    return true;
}

static void apply(ox_step *step, const place *at, ox_request *request) {
    if (step) {
        step(request->state + at->offset, ox->boot.state + at->offset,
             at->extension ? ox_globals(at->extension) : NULL);
    }
}

static void give_storage(ox_request *request) {
    if (!request->state) {
        request->state = pecalloc(1, storage_size, true);
    }
}

void *ox_storage_of(const ox_piece *piece) {
    const place *at = places;
    while (at->piece != piece) {
        at++;
    }
    return ox->current->state + at->offset;
}

/* `next` survives a longjmp, so the pieces after one that failed still begin. */
static void begin_from(void *next) {
    size_t *index = next;
    while (*index < place_count) {
        const place *at = &places[(*index)++];
        apply(at->piece->begin, at, ox->current);
    }
}

bool ox_state_begin(void) {
    ox_request *request = ox->current;
    give_storage(request);
    request->pinned = true;
    bool whole = true;
    for (size_t next = 0; next < place_count;) {
        whole &= ox_guard(begin_from, &next);
    }
    request->pinned = false;
    return whole;
}

typedef enum { RELEASE, END } closing_step;

typedef struct {
    closing_step step;
    size_t remaining;
} pass;

/* Stops behind a piece that leaves an exception or an error, which the guard must see first. */
static void continue_pass(void *argument) {
    pass *progress = argument;
    while (progress->remaining > 0) {
        const place *at = &places[progress->remaining - 1];
        apply(progress->step == RELEASE ? at->piece->release : at->piece->end, at, ox->current);
        if (EG(exception) || ZEND_HAS_OOM() || CG(unclean_shutdown)) {
            return;
        }
        progress->remaining--;
    }
}

static void run_pass(closing_step step) {
    pass progress = {step, place_count};
    for (int attempts = 0; progress.remaining > 0;) {
        size_t before = progress.remaining;
        ox_guard(continue_pass, &progress);
        attempts = progress.remaining == before ? attempts + 1 : 1;
        if (attempts == STEP_ATTEMPTS && progress.remaining > 0) {
            ox->current->outcome |= OX_DAMAGED;
            progress.remaining--;
            attempts = 0;
        }
    }
}

/* False if PHP code was still running in the last round. A header callback can start a session. */
static bool release_all(void) {
    for (int round = 0; round < RELEASE_ROUNDS; round++) {
        uint64_t changes = ox_destructible_changes();
        run_pass(RELEASE);
        if (ox_destructible_changes() == changes && PS(session_status) != php_session_active) {
            return true;
        }
    }
    return false;
}

void ox_state_end(void) {
    ox_request *request = ox->current;
    request->pinned = true;
    if (!release_all()) {
        request->outcome |= OX_DAMAGED;
    }
    run_pass(END);
    request->pinned = false;
}

void ox_state_suspend(void) {
    ox->current->pinned = true;
    for (size_t i = place_count; i-- > 0;) {
        apply(places[i].piece->suspend, &places[i], ox->current);
    }
}

void ox_state_resume(void) {
    for (size_t i = 0; i < place_count; i++) {
        apply(places[i].piece->resume, &places[i], ox->current);
    }
    ox->current->pinned = false;
}

void ox_state_set_bootstrap_aside(void) {
    php_output_end_all();
    php_session_flush(true);
    /* Or it would be created by the first request to mention it, with that request's putenv(). */
    zend_is_auto_global(ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_ENV));
    give_storage(&ox->boot);
    ox_state_suspend();
    bootstrap_aside = true;
}

void ox_state_bring_bootstrap_back(void) {
    bootstrap_aside = false;
    ox_state_resume();
}

static void discard(ox_request *request) {
    for (size_t i = 0; i < place_count; i++) {
        apply(places[i].piece->discard, &places[i], request);
    }
}

void ox_state_discard(void) {
    /* As when a process dies, a half-changed session isn't written. */
    PS(session_status) = php_session_none;
    if (PS(mod_data) && PS(default_mod) && PS(mod_user_is_open)) {
        PS(default_mod)->s_close(&PS(mod_data));
    }
    if (bootstrap_aside) {
        for (uint32_t slot = 0; slot < ox->slot_count; slot++) {
            if (ox->slots[slot]->stage == OX_SLOT_IN_FLIGHT && ox->slots[slot]->state) {
                discard(ox->slots[slot]);
            }
        }
        discard(&ox->boot);
    }
}
