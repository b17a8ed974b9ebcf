/*
 * What every part of the runtime knows: the worker on this thread, and its requests.
 *
 * "The host" is the Java code at the other end of the worker's channel. Nothing here is shared
 * between workers.
 */
#pragma once

#include "channel/frames.h"

#include "php.h"
#include "SAPI.h"
#include "zend_fibers.h"

/* How a request went. The host reads these as Outcome.Flag. */
enum {
    OX_FATAL = 1 << 0,
    OX_UNCAUGHT = 1 << 1,
    OX_HANDLED = 1 << 2, /* an exception went to the application's exception handler */
    OX_NO_FIBER = 1 << 3,
    OX_REFUSED_TO_PARK = 1 << 4,
    OX_MAY_HAVE_LEAKED = 1 << 5,
    OX_OVER_LIMIT = 1 << 6, /* memory ran out, and memory_limit still can't be enforced */
    OX_DAMAGED = 1 << 7,    /* only a new worker can repair what this request left */
    OX_TOO_MANY_ZONES = 1 << 8,
    OX_LEFT_MARKS = 1 << 9, /* see request/faults/marks.c */
};

/* The categories of RUNTIME_HOOKS, in the order of the host's RuntimeHook. */
enum {
    OX_HOOK_SLEEP = 1 << 0,
    OX_HOOK_STREAMS = 1 << 1,
    OX_HOOK_NET = 1 << 2,
    OX_HOOK_CURL = 1 << 3,
    OX_HOOK_JAVA = 1 << 4,
};

/* A call or a stream operation whose waits may suspend; see hooks/hooks.h. */
typedef struct {
    zend_execute_data *frame;
    php_stream *stream;
    uint32_t hook;
    bool cancelled;
} ox_operation;

/* The calls of Transaction::run() that a request is inside of. */
typedef struct {
    uint32_t depth;
    const zend_fiber *fiber; /* of the outermost, or NULL; only compared */
    bool doomed;             /* an inner one has failed */
} ox_transaction;

/* What a slot of worker mode holds. */
typedef enum {
    OX_SLOT_EMPTY,     /* not even a fiber */
    OX_SLOT_IDLE,      /* a fiber that waits for the next request */
    OX_SLOT_IN_FLIGHT, /* a fiber with a request that is running or suspended */
} ox_slot_stage;

/* One request, or the bootstrap, which PHP sees as a request too. Reused from one to the next. */
typedef struct {
    char *frame; /* our copy of the host's frame, which the texts below point into */
    size_t frame_capacity;
    ox_text id, method, query, path, script, content_type, cookies, authorization;
    ox_text root, named_root; /* the document root without its links, and as it was set */
    ox_text named_script;     /* the script as the URL names it, which may be through a link */
    ox_reader ini;            /* name, value, name, value... from .htaccess */
    double time;
    int64_t body_length, body_read;
    int first_status;
    char *fetched;       /* a piece of the body, or NULL until one is needed */
    ox_reader unread;    /* the part of it that PHP has yet to read */
    ox_reader variables; /* name, value, name, value... for $_SERVER */

    bool invoked; /* it is a call from Java */
    uint32_t outcome;
    bool cut_short;    /* by a fatal error or a time limit, after which PHP runs no destructors */
    bool broke_off;    /* some of its code did not return, if only for an exception or `exit` */
    bool streaming;    /* the host has begun to send the response */
    bool event_stream; /* every write is flushed */
    bool finished;     /* output goes nowhere */
    bool pinned;       /* its state is being set up or moved, so it can't be suspended */
    uint32_t endings;  /* how often an error or the host has ended its code */
    uint32_t uncaught; /* how many exceptions have been reported as that */
    uint32_t refused_suspends;
    bool has_destructibles;  /* its cyclic garbage must not be left to another request */
    bool overlaps;           /* it has made a wait that lets the worker take others */
    zend_array *environment; /* what putenv() left, or NULL for the worker's environment */
    ox_operation operation;
    bool inside_wait; /* what runs now was called from the middle of that operation */
    uint64_t serial;  /* tells it from the others that have had this struct */
    ox_transaction transaction;

    ox_slot_stage stage;
    zend_fiber_context fiber;
    zend_execute_data *bottom_frame;
    zend_execute_data *parked_frame; /* its innermost frame while it is suspended, else NULL */
    uint32_t parkings;
    char *state; /* where the pieces of state/ wait while this request isn't running */
} ox_request;

typedef struct {
    uint32_t id;
    double start_time;
    bool worker_mode;
    bool runs_tasks;     /* an async thread, which has the loop of worker mode in any mode */
    bool beside_workers; /* the application is in worker mode */
    int64_t max_memory_bytes;
    uint32_t hooks;
    int64_t request_count;

    ox_request boot;     /* the bootstrap; in traditional mode, each request in turn */
    ox_request *current; /* the one whose state is on the thread, or NULL between requests */
    ox_request **slots;  /* the requests of worker mode, by the host's numbering */
    uint32_t slot_count;
    uint32_t in_flight;
    zend_execute_data **running_frame; /* EG(current_execute_data), for other threads */
    bool in_php_request;
    bool loop_entered;
    bool dying;
    bool outlived_bailout; /* it went on after a fatal error had skipped PHP's frames */
} ox_worker;

/* This thread's worker while it runs on PHP's stack; NULL on any other thread or stack. */
extern __thread ox_worker *ox;

/* The request that is running in a fiber of the worker's loop, or NULL. */
static inline ox_request *ox_looped_request(void) {
    return ox && ox->current != &ox->boot ? ox->current : NULL;
}
