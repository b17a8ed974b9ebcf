/*
 * What PHP keeps for a request in the globals of its thread. Each kind is a piece, in one file.
 *
 * Between requests the globals belong to nobody. A piece's `begin` sets them up for a request and
 * its `end` clears them; in between, a suspension moves them into the request's own storage. The
 * bootstrap is suspended in the same way while the loop runs, so its storage tells `begin` what the
 * application configured.
 *
 * Letting go of an object runs its destructor, which may use or change any piece. So all that can
 * run PHP code is in `release`, and no piece ends until the releases have nothing left to run.
 */
#pragma once

#include "oxphp.h"

/* `own` is this request's storage, `boot` the bootstrap's, `globals` those of the extension. */
typedef void ox_step(void *own, const void *boot, void *globals);

typedef struct {
    const char *extension; /* if set, the piece is only used when PHP has that extension... */
    size_t globals_size;   /* ...whose globals must be of this size, if we copied their layout */
    size_t size;           /* of the storage, which starts as zeros */
    ox_step *begin;
    ox_step *suspend;
    ox_step *resume;
    ox_step *release; /* may be repeated, and leaves the globals fit for PHP code */
    ox_step *end;     /* runs no PHP code */
    ox_step *discard; /* the worker dies: give back what isn't on PHP's heap */
} ox_piece;

#define OX_STEP(name) static void name(void *own, const void *boot, void *globals)

/* Suspending and resuming are the same step for a piece that only swaps. */
#define OX_SWAP(first, second)                                                                     \
    do {                                                                                           \
        __typeof__(first) swapped = (first);                                                       \
        (first) = (second);                                                                        \
        (second) = swapped;                                                                        \
    } while (0)

extern const ox_piece ox_turns, ox_last_error, ox_handlers, ox_shutdown_functions,
    ox_environment_changes, ox_standard, ox_filesystem, ox_directory, ox_random, ox_date, ox_libxml,
    ox_mbstring, ox_mbregex, ox_mysqli, ox_intl, ox_sapi_state, ox_body, ox_output, ox_ini,
    ox_filter, ox_superglobals, ox_zlib, ox_headers, ox_session, ox_ticks, ox_assertions,
    ox_leftovers, ox_phar, ox_fonts, ox_pcre;

/* False, with the reason logged, if an extension isn't laid out as its piece expects. */
bool ox_state_startup(void);

/* These act on the current request. ox_state_begin() is false if PHP ended the request in it. */
bool ox_state_begin(void);
void ox_state_suspend(void);
void ox_state_resume(void);
void ox_state_end(void);

void ox_state_set_bootstrap_aside(void);
void ox_state_bring_bootstrap_back(void);

/* For a worker that dies, before PHP's own shutdown. */
void ox_state_discard(void);

/* What single pieces offer to the rest. */
void ox_run_shutdown_functions(void);
void ox_restore_lost_handlers(void);
void ox_abandon_output_handler(void);
void ox_create_server_variables(void);
void ox_body_startup(void);
void ox_close_bodies(void);
/* Those with an alias can't be opened again by it, so they stay while a request may need them. */
void ox_forget_archives(bool keep_aliases);
void ox_phar_entries_startup(void);
void ox_session_startup(void);
void ox_assertions_startup(void);
/* Waits until this request alone has the session. False, with a warning or an exception, if not. */
bool ox_take_session_turn(const zend_string *id);
void ox_end_session_turn(void);
void *ox_storage_of(const ox_piece *piece);
