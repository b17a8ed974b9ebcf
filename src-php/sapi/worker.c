/* A worker's life: one long PHP request in worker mode, or else one after another. */
#include "worker.h"
#include "async/async.h"
#include "faults/faults.h"
#include "hooks/hooks.h"
#include "host/coroutine.h"
#include "host/frames.h"
#include "process/process.h"
#include "redeploy.h"
#include "reload.h"
#include "request/request.h"
#include "state/state.h"
#include "symbols.h"

#include "ext/session/php_session.h"
#include "ext/standard/basic_functions.h"
#include "php_main.h"

#include <sched.h>

static __thread char *stack_bottom;
static __thread char *stack_top;
static __thread bool in_php_request;

static void set_directive(const char *name, const char *value) {
    zend_ini_entry *entry = ox_directive(name);
    if (entry) {
        zend_alter_ini_entry_chars(entry->name, value, strlen(value), ZEND_INI_USER,
                                   ZEND_INI_STAGE_RUNTIME);
    }
}

static void run_script(void) {
    /* PHP took the Java thread's stack for its own. */
    EG(stack_base) = stack_top;
    EG(stack_limit) = stack_bottom + EG(reserved_stack_size);
    ox_forget_replaced_scripts();
    ox_create_server_variables();
    if (ox->worker_mode || ox->runs_tasks) {
        SG(request_info).no_headers = true;
        ox_hook_sockets();
        /* Under zend.enable_gc=0 the collector would take no notes for ox_collect_leftovers(). */
        gc_enable(gc_enable(true));
        /* OPcache measures both against the start of the PHP request, which here never moves. */
        set_directive("opcache.revalidate_freq", "0");
        set_directive("opcache.file_update_protection", "0");
    }
    if (ox->runs_tasks) {
        ox_serve_tasks();
        return;
    }
    if (ox->worker_mode && !ox_accept_changed_files()) {
        return;
    }
    zend_file_handle script;
    zend_stream_init_filename(&script, ox->boot.script.data);
    script.primary_script = true;
    php_execute_script(&script);
    zend_destroy_file_handle(&script);
}

static void shut_down_php_request(void) {
    SG(post_read) = true; /* or PHP fetches the rest of the body, only to drop it */
    php_request_shutdown(NULL);
    in_php_request = false;
    ox_opcache_leave();
}

static void run_php_request(void) {
    ox->current = &ox->boot;
    ox_describe_request();
    /* This comes first, for the warnings that PHP's start gives about the request's input. */
    EG(stack_limit) = NULL;
    ox_opcache_enter();
    in_php_request = true;
    /* session.auto_start is for requests. A bootstrap has no client, and may set a handler. */
    bool auto_start = PS(auto_start);
    PS(auto_start) = auto_start && !ox->worker_mode && !ox->runs_tasks;
    zend_result started = php_request_startup();
    PS(auto_start) = auto_start;
    ox_opcache_entered();
    if (started == SUCCESS) {
        zend_first_try {
            run_script();
        }
        zend_end_try();
    } else {
        ox->boot.outcome |= OX_FATAL;
    }
    shut_down_php_request();
    ox->current = NULL;
}

static void serve_traditionally(void) {
    ox_note_ready();
    for (;;) {
        ox_question(OX_NEXT, false);
        ox_reader command = ox_exchange();
        if (ox_read_u32(&command) != OX_START) {
            return;
        }
        ox_read_u32(&command); /* there is only one slot */
        ox->request_count = ox_read_i64(&command);
        ox_read_request(&ox->boot, command);
        run_php_request();
        ox_note_end(&ox->boot, 0);
    }
}

static ZEND_NORETURN void end(void) {
    for (;;) {
        ox_question(OX_ENDED, false);
        ox_exchange();
    }
}

static void free_thread(void) {
    ox_accept_interrupts(NULL);
    ts_free_thread();
}

void ox_worker_main(ox_reader boot, char *stack, size_t stack_size) {
    stack_bottom = stack;
    stack_top = stack + stack_size;
    ox_read_u32(&boot);
    ox->id = ox_read_u32(&boot);
    ox->start_time = ox_read_f64(&boot);
    ox->beside_workers = ox_read_u32(&boot);
    ox->runs_tasks = ox_read_u32(&boot);
    ox->worker_mode = ox->beside_workers && !ox->runs_tasks;
    ox->max_memory_bytes = ox_read_i64(&boot);
    ox->hooks = ox_read_u32(&boot);
    ox_read_request(&ox->boot, boot);

    /* Gives this thread a umask of its own. Where a sandbox forbids that, it stays shared. */
    unshare(CLONE_FS);
    ox_locale_begin();
    ts_resource(0);
    zend_update_current_locale();
    ox_accept_interrupts(&EG(vm_interrupt));
    if (ox->worker_mode || ox->runs_tasks) {
        run_php_request();
    } else {
        serve_traditionally();
    }
    free_thread();
    end();
}

/*
 * The frames above us are never resumed, which is what a fatal error's longjmp does to them too. So
 * PHP's ordinary shutdown can still close files and connections and free the heap.
 */
static void shut_down_without_scripts(void) {
    zend_set_memory_limit(SIZE_MAX);
    gc_protect(true);
    CG(unclean_shutdown) = true;
    CG(in_compilation) = false;
    EG(active) = false;
    EG(exception) = NULL;
    EG(current_execute_data) = NULL;
    EG(delayed_oom).state = ZEND_OOM_STATE_NONE;
    EG(error_handling) = EH_NORMAL;
    ZVAL_UNDEF(&EG(user_error_handler));
    zend_objects_store_mark_destructed(&EG(objects_store));
    BG(user_shutdown_function_names) = NULL;
    ox_state_discard();
    shut_down_php_request();
}

void ox_worker_die(const char *why) {
    ox_unlock_held_mutexes();
    ox_opcache_entered();
    if (ox->dying) {
        /* Even the clean-up failed. What is left stays allocated, but out of everyone's way. */
        ox_opcache_leave();
        end();
    }
    ox->dying = true;
    ox->current = NULL;
    ox_note(OX_DYING);
    ox_write_text(why, strlen(why));
    ox_sync();
    if (in_php_request) {
        zend_first_try {
            shut_down_without_scripts();
        }
        zend_end_try();
        ox_opcache_leave();
        free_thread();
    }
    end();
}

void ox_worker_free(ox_worker *worker) {
    for (uint32_t slot = 0; slot < worker->slot_count; slot++) {
        ox_free_request(worker->slots[slot]);
        free(worker->slots[slot]);
    }
    free(worker->slots);
    ox_free_request(&worker->boot);
    ox_faults_free();
    ox_locale_end();
}
