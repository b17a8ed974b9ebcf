#include "request/faults/faults.h"
#include "channel/frames.h"
#include "request/pieces.h"
#include "state/state.h"

#include "ext/json/php_json.h"
#include "ext/standard/basic_functions.h"
#include "ext/standard/file.h"
#include "zend_exceptions.h"
#include "zend_observer.h"

/* Where the VM stood before a step. */
typedef struct {
    zend_execute_data *frame;
    zend_vm_stack page;
    zval *top;
    bool collector_protected;
} checkpoint;

static bool is_exit(const zend_object *exception) {
    return zend_is_unwind_exit(exception) || zend_is_graceful_exit(exception);
}

static bool is_stack_overflow(zend_object *exception) {
    if (exception->ce != zend_ce_error) {
        return false;
    }
    zval unused;
    zval *message = zend_read_property_ex(zend_ce_error, exception, ZSTR_KNOWN(ZEND_STR_MESSAGE),
                                          true, &unused);
    return Z_TYPE_P(message) == IS_STRING &&
           zend_string_starts_with_literal(Z_STR_P(message), "Maximum call stack size of ");
}

/* Mirrors zend_user_exception_handler(), which would drop what the handler throws. */
bool ox_handle_exception(void) {
    zend_object *exception = EG(exception);
    if (is_exit(exception)) {
        return false;
    }
    EG(exception) = NULL;
    if (is_stack_overflow(exception)) {
        ox->current->outcome |= OX_FATAL;
    }
    if (Z_ISUNDEF(EG(user_exception_handler))) {
        EG(exception) = exception;
        return false;
    }
    ox->current->outcome |= OX_HANDLED;
    ox_note(OX_UNFINISHED);
    zval handler, argument, result;
    ZVAL_COPY(&handler, &EG(user_exception_handler));
    ZVAL_OBJ(&argument, exception);
    call_user_function(NULL, NULL, &handler, &result, 1, &argument);
    zval_ptr_dtor(&result);
    zval_ptr_dtor(&handler);
    OBJ_RELEASE(exception);
    return !EG(exception);
}

/* True if the step left nothing behind. Freeing one exception can throw the next. */
static bool settle(void) {
    if (!EG(exception) && !ZEND_HAS_OOM()) {
        return true;
    }
    zend_handle_delayed_oom();
    zend_exception_restore();
    if (EG(exception) && !ZEND_HAS_OOM() && !(ox->current->outcome & OX_HANDLED)) {
        ox_handle_exception();
    }
    while (EG(exception)) {
        if (ox->current->uncaught < OX_MAX_UNCAUGHT) {
            zend_exception_error(EG(exception), E_ERROR);
        } else {
            ox_destructors_off();
            zend_clear_exception();
        }
        zend_handle_delayed_oom();
    }
    return false;
}

/* Undoes what the skipped C frames would have undone on their way out. */
static void repair_engine(const checkpoint *before) {
    ox->outlived_bailout = true;
    /* Xdebug and profilers follow the calls, and may have given up every destructor. */
    if (ZEND_OBSERVER_ENABLED) {
        zend_observer_fcall_end_all();
        ox->current->outcome |= OX_DAMAGED;
    }
    while (EG(vm_stack) != before->page) {
        zend_vm_stack page = EG(vm_stack);
        EG(vm_stack) = page->prev;
        efree(page);
    }
    EG(vm_stack_top) = before->top;
    EG(vm_stack_end) = before->page->end;
    EG(current_execute_data) = before->frame;
    EG(exception) = EG(prev_exception) = NULL;
    EG(jit_trace_num) = 0;
    EG(fake_scope) = NULL;
    EG(error_handling) = EH_NORMAL;
    EG(filename_override) = NULL;
    EG(lineno_override) = -1;
    EG(record_errors) = false;
    zend_free_recorded_errors();
    if (EG(in_autoload)) {
        zend_hash_clean(EG(in_autoload));
    }
    PG(in_error_log) = PG(in_user_include) = false;
    FG(user_stream_current_filename) = NULL;
    BG(serialize_lock) = BG(serialize).level = BG(unserialize).level = 0;
    BG(serialize).data = NULL;
    BG(unserialize).data = NULL;
    JSON_G(encoder_depth) = 0;
    ox->current->operation = (ox_operation){0};
    ox->current->inside_wait = false;
    ox_abandon_fibers_in_callbacks();
    ox_restore_lost_handlers(ox_storage_of(&ox_handlers));
    ox_abandon_output_handler();
    ox_repair_compiler();
    ox_unmark_constants();
    while (zend_fiber_switch_blocked()) {
        zend_fiber_switch_unblock();
    }

    zend_gc_status collector;
    zend_gc_get_status(&collector);
    if (collector.active) {
        /* A collection that was left half-way can't be finished or started again. */
        ox->current->outcome |= OX_DAMAGED;
    } else {
        gc_protect(before->collector_protected);
    }
}

/* What a step that ended badly has left. */
typedef struct {
    bool abandoned_frames;
    size_t sources_before;
} debris;

static void clear_away(void *argument) {
    const debris *left = argument;
    if (left->abandoned_frames) {
        ox_release_abandoned_frames();
        ox_close_lost_sources(left->sources_before);
        CG(unclean_shutdown) = false;
    }
    ox_destructors_on();
}

/* Returns whether the step ended by itself; `bailed_out` tells whether a longjmp ended it. */
static bool attempt(void (*step)(void *), void *argument, bool *bailed_out) {
    checkpoint before = {EG(current_execute_data), EG(vm_stack), EG(vm_stack_top), gc_protected()};
    volatile bool returned = false;
    volatile bool caught = false;
    zend_try {
        step(argument);
        returned = settle();
    }
    zend_catch {
        caught = true;
    }
    zend_end_try();
    if (!caught && CG(unclean_shutdown)) {
        ox_forget_abandoned_frames();
        ox->current->outcome |= OX_MAY_HAVE_LEAKED;
    }
    *bailed_out = CG(unclean_shutdown);
    if (*bailed_out) {
        repair_engine(&before);
    }
    if (ZEND_HAS_OOM()) {
        /* Until this is reset, PHP refuses to call any function. */
        if (EG(delayed_oom).message) {
            zend_string_release(EG(delayed_oom).message);
            // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that both are cleared below.
            zend_string_release(EG(delayed_oom).filename);
        }
        EG(delayed_oom) = (zend_oom_info){ZEND_OOM_STATE_NONE};
    }
    return returned && !*bailed_out;
}

bool ox_guard(void (*step)(void *), void *argument) {
    size_t sources = zend_llist_count(&CG(open_files));
    bool bailed_out;
    bool returned = attempt(step, argument, &bailed_out);
    ox->current->broke_off |= !returned;
    if (bailed_out || ox_destructors_are_off()) {
        attempt(clear_away, &(debris){bailed_out, sources}, &bailed_out);
        if (bailed_out || ox_destructors_are_off()) {
            ox_forget_abandoned_frames();
            CG(unclean_shutdown) = false;
            ox->current->outcome |= OX_DAMAGED;
        }
        ox_enforce_memory_limit();
    }
    return returned;
}
