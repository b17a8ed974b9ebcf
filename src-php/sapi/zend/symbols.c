#include "zend/symbols.h"

#include "SAPI.h"

ZEND_TSRMLS_CACHE_DEFINE()

zif_handler ox_replace_function(HashTable *functions, const char *name, zif_handler body) {
    zend_internal_function *function = zend_hash_str_find_ptr(functions, name, strlen(name));
    if (!function) {
        return NULL;
    }
    zif_handler old = function->handler;
    function->handler = body;
    return old;
}

zend_ini_entry *ox_directive(const char *name) {
    return zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name));
}

zend_module_entry *ox_extension(const char *name) {
    return zend_hash_str_find_ptr(&module_registry, name, strlen(name));
}

void ox_reveal_globals(const char *extension, const char *directive) {
#ifdef ZTS
    ox_extension(extension)->globals_id_ptr = ox_directive(directive)->mh_arg2;
#else
    ox_extension(extension)->globals_ptr = ox_directive(directive)->mh_arg2;
#endif
}

/* Not zend_call_function(), which would act on a pending time limit or memory error. */
void ox_call_function(const char *name, zval *argument) {
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), name, strlen(name));
    if (!function || function->type != ZEND_INTERNAL_FUNCTION) {
        if (argument) {
            zval_ptr_dtor(argument);
        }
        return;
    }
    zend_execute_data *call =
        zend_vm_stack_push_call_frame(ZEND_CALL_TOP_FUNCTION, function, argument ? 1 : 0, NULL);
    if (argument) {
        ZVAL_COPY_VALUE(ZEND_CALL_ARG(call, 1), argument);
    }
    call->prev_execute_data = EG(current_execute_data);
    EG(current_execute_data) = call;
    zval result;
    ZVAL_NULL(&result);
    ox_silence silence = ox_silence_errors();
    function->internal_function.handler(call, &result);
    ox_end_silence(silence);
    zval_ptr_dtor(&result);
    EG(current_execute_data) = call->prev_execute_data;
    zend_vm_stack_free_args(call);
    zend_vm_stack_free_call_frame(call);
}

void ox_call_opcache(const char *name, zval *result, uint32_t count, zval *arguments) {
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), name, strlen(name));
    ZVAL_NULL(result);
    if (!function) {
        return;
    }
    char *script = SG(request_info).path_translated;
    SG(request_info).path_translated = INI_STR("opcache.restrict_api");
    zend_try {
        zend_call_known_function(function, NULL, NULL, result, count, arguments, NULL);
    }
    zend_catch {
        SG(request_info).path_translated = script;
        zend_bailout();
    }
    zend_end_try();
    SG(request_info).path_translated = script;
}

void ox_drop_from_opcache(zend_string *path) {
    zval path_and_force[2], dropped;
    ZVAL_STR(&path_and_force[0], path);
    ZVAL_TRUE(&path_and_force[1]);
    ox_call_opcache("opcache_invalidate", &dropped, 2, path_and_force);
}

void ox_release(zval *value) {
    zval old = *value;
    ZVAL_UNDEF(value);
    zval_ptr_dtor(&old);
}

ox_silence ox_silence_errors(void) {
    ox_silence before = {EG(error_reporting), EG(user_error_handler_error_reporting)};
    EG(error_reporting) &= E_FATAL_ERRORS;
    EG(user_error_handler_error_reporting) = 0;
    return before;
}

void ox_end_silence(ox_silence before) {
    EG(error_reporting) = before.reported;
    EG(user_error_handler_error_reporting) = before.handled;
}
