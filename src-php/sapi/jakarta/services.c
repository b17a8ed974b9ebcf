/* The objects that Java may call, and a worker's side of such a call. PhpCall.java is the other. */
#include "jakarta/jakarta.h"
#include "jakarta/wire.h"
#include "request/faults/faults.h"
#include "request/lifecycle.h"
#include "zend/symbols.h"

#include "ext/spl/spl_exceptions.h"
#include "zend_closures.h"
#include "zend_exceptions.h"

#define MAX_CAUSES 8
#define MAX_TEXT_BYTES ((size_t)64 << 10)

/* What Java sends, as one list. */
enum { NAME, METHOD, WANTS_RESULT, FIRST_ARGUMENT };

/* Kept outside the step, so that it is freed after a fatal error too. */
enum { BEFORE_RESULT, AFTER_RESULT, CALL, RESULT, THROWN, HELD };

enum { BEFORE, AFTER };

static zend_class_entry *service_class;

/* Reflection can put anything into a private property. */
static zval *array_property(const char *name) {
    zval *array = zend_read_static_property(service_class, name, strlen(name), false);
    ZVAL_DEREF(array);
    if (Z_TYPE_P(array) != IS_ARRAY) {
        convert_to_array(array);
    }
    return array;
}

static bool throws_outside_bootstrap(void) {
    if (ox && ox->worker_mode && !ox->loop_entered) {
        return false;
    }
    zend_throw_exception_ex(spl_ce_LogicException, 0,
                            "Service::%s() can only be called in worker mode, by the worker's "
                            "script, before its loop",
                            get_active_function_name());
    return true;
}

ZEND_METHOD(OxPHP_Jakarta_Service, expose) {
    zend_string *name;
    zval *object;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "So", &name, &object) == FAILURE ||
        throws_outside_bootstrap()) {
        RETURN_THROWS();
    }
    zval *objects = array_property("exposed");
    SEPARATE_ARRAY(objects);
    if (!zend_hash_add(Z_ARRVAL_P(objects), name, object)) {
        zend_throw_exception_ex(spl_ce_LogicException, 0, "An object is exposed as \"%s\" already",
                                ZSTR_VAL(name));
        RETURN_THROWS();
    }
    Z_ADDREF_P(object);
}

ZEND_METHOD(OxPHP_Jakarta_Service, surround) {
    zval *before, *after;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "OO", &before, zend_ce_closure, &after,
                              zend_ce_closure) == FAILURE ||
        throws_outside_bootstrap()) {
        RETURN_THROWS();
    }
    zval *hooks = array_property("hooks");
    if (zend_hash_num_elements(Z_ARRVAL_P(hooks)) > 0) {
        zend_throw_exception(spl_ce_LogicException,
                             "Service::surround() has been called already, perhaps by a "
                             "framework's adapter",
                             0);
        RETURN_THROWS();
    }
    SEPARATE_ARRAY(hooks);
    zval_add_ref(zend_hash_index_update(Z_ARRVAL_P(hooks), BEFORE, before));
    zval_add_ref(zend_hash_index_update(Z_ARRVAL_P(hooks), AFTER, after));
}

static bool is_ending(void) {
    return EG(exception) || ZEND_HAS_OOM();
}

/* Whether the call goes on. */
static bool run_hook(zend_ulong which, zval *result) {
    zval *hook = zend_hash_index_find(Z_ARRVAL_P(array_property("hooks")), which);
    if (hook && !is_ending()) {
        call_user_function(NULL, NULL, hook, result, 0, NULL);
    }
    return !is_ending();
}

/* No magic method, and so no __call() either, which would let Java name anything. */
static zend_function *callable_method(const zend_object *object, zend_string *name) {
    zend_function *method = zend_hash_find_ptr_lc(&object->ce->function_table, name);
    bool callable = method && (method->common.fn_flags & ZEND_ACC_PUBLIC) &&
                    !(method->common.fn_flags & ZEND_ACC_STATIC) &&
                    !zend_string_starts_with_literal(name, "__");
    return callable ? method : NULL;
}

/* Java's list is packed. */
static void call(zend_array *parts, zval *result) {
    zval *part = parts->arPacked;
    const zval *object = zend_hash_find(Z_ARRVAL_P(array_property("exposed")), Z_STR(part[NAME]));
    if (!object || Z_TYPE_P(object) != IS_OBJECT) {
        zend_throw_exception_ex(spl_ce_BadMethodCallException, 0,
                                "No object is exposed as \"%s\"; call Service::expose() in the "
                                "worker's script",
                                Z_STRVAL(part[NAME]));
        return;
    }
    zend_function *method = callable_method(Z_OBJ_P(object), Z_STR(part[METHOD]));
    if (!method) {
        zend_throw_exception_ex(spl_ce_BadMethodCallException, 0,
                                "The object \"%s\" has no public method %s() that Java may call",
                                Z_STRVAL(part[NAME]), Z_STRVAL(part[METHOD]));
        return;
    }
    zend_call_known_instance_method(method, Z_OBJ_P(object), result,
                                    zend_hash_num_elements(parts) - FIRST_ARGUMENT,
                                    part + FIRST_ARGUMENT);
}

static void send_result(zval *result) {
    ox_java_question question = ox_java_begin(OX_JAVA_RETURN);
    if (result) {
        ox_java_add(&question, result);
    }
    zval answer;
    if (ox_java_ask(&question, &answer) == OX_JAVA_INVALID_ARGUMENT) {
        zend_throw_exception(spl_ce_UnexpectedValueException, Z_STRVAL(answer), 0);
    }
    zval_ptr_dtor(&answer);
}

/* Read from its slot, so that no hook or __get() of the exception's runs. */
static zval *property_of(zend_object *exception, zend_known_string_id name) {
    const zend_class_entry *base = zend_get_exception_base(exception);
    const zend_property_info *info = zend_hash_find_ptr(&base->properties_info, ZSTR_KNOWN(name));
    zval *value = OBJ_PROP(exception, info->offset);
    ZVAL_DEREF(value);
    return value;
}

static void add_as_text(ox_java_question *question, zval *value) {
    if (Z_TYPE_P(value) > IS_STRING) {
        ox_java_add_text(question, "", 0);
        return;
    }
    zend_string *temporary;
    const zend_string *text = zval_get_tmp_string(value, &temporary);
    ox_java_add_text(question, ZSTR_VAL(text), MIN(ZSTR_LEN(text), MAX_TEXT_BYTES));
    zend_tmp_string_release(temporary);
}

static void add_exception(ox_java_question *question, zend_object *exception, int count) {
    const zval *previous = property_of(exception, ZEND_STR_PREVIOUS);
    if (Z_TYPE_P(previous) == IS_OBJECT && count < MAX_CAUSES) {
        add_exception(question, Z_OBJ_P(previous), count + 1);
    }
    /* An anonymous class's name goes on after a zero byte. */
    const char *class = ZSTR_VAL(exception->ce->name);
    ox_java_add_text(question, class, strlen(class));
    add_as_text(question, property_of(exception, ZEND_STR_MESSAGE));
    add_as_text(question, property_of(exception, ZEND_STR_FILE));
    add_as_text(question, property_of(exception, ZEND_STR_LINE));
}

static void send_exception(zend_object *exception) {
    ox_java_question question = ox_java_begin(OX_JAVA_THROW);
    add_exception(&question, exception, 1);
    zval answer;
    ox_java_ask(&question, &answer);
    zval_ptr_dtor(&answer);
}

/* The host learns of `exit` and of fatal errors as it does for a request. */
static void run(void *argument) {
    zval *held = argument;
    ox_java_question question = ox_java_begin(OX_JAVA_TAKE_CALL);
    if (ox_java_ask(&question, &held[CALL]) != OX_JAVA_OK) {
        zend_throw_exception(spl_ce_RuntimeException, "The call's arguments can't be read", 0);
    }
    bool prepared = run_hook(BEFORE, &held[BEFORE_RESULT]);
    if (prepared) {
        call(Z_ARRVAL(held[CALL]), &held[RESULT]);
    }
    if (!is_ending() && !Z_ISUNDEF(held[RESULT])) {
        bool wanted = Z_TYPE(Z_ARRVAL(held[CALL])->arPacked[WANTS_RESULT]) == IS_TRUE;
        send_result(wanted ? &held[RESULT] : NULL);
    }
    zend_object *exception = EG(exception);
    if (exception && !ZEND_HAS_OOM() && instanceof_function(exception->ce, zend_ce_throwable)) {
        ox->current->broke_off = true;
        EG(exception) = NULL;
        ZVAL_OBJ(&held[THROWN], exception);
        send_exception(exception);
    }
    if (prepared) {
        run_hook(AFTER, &held[AFTER_RESULT]);
    }
}

static void release_all(void *held) {
    if (ox->current->cut_short) {
        ox_destructors_off();
    }
    for (int i = HELD; i-- > 0;) {
        ox_release((zval *)held + i);
    }
}

static void run_invocation(void *unused) {
    zval held[HELD] = {0};
    ox_guard(run, held);
    ox_guard(release_all, held);
}

void ox_services_startup(zend_class_entry *service) {
    service_class = service;
    /* A static property is what PHP keeps for each thread and frees at the right moment. */
    zend_declare_property_null(service, ZEND_STRL("exposed"), ZEND_ACC_PRIVATE | ZEND_ACC_STATIC);
    zend_declare_property_null(service, ZEND_STRL("hooks"), ZEND_ACC_PRIVATE | ZEND_ACC_STATIC);
    ox_invocation_work = run_invocation;
}
