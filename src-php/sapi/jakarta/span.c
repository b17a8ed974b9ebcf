/*
 * OxPHP\Jakarta\Span. The spans, their nesting and their limits are Java's, in PhpSpans; an object
 * has only an id. Arguments are checked with or without tracing, so turning it on breaks no script.
 */
#include "jakarta/jakarta.h"
#include "jakarta/wire.h"

#include "zend_exceptions.h"

/* More than Java keeps, so that it notes the cut, and so little that a question always fits. */
#define MOST_TEXT_BYTES 4100
#define MOST_ATTRIBUTES 256

static zend_class_entry *span_class;

void ox_span_startup(zend_class_entry *span) {
    span_class = span;
    zend_declare_property_long(span, ZEND_STRL("id"), 0, ZEND_ACC_PRIVATE);
}

static void add_text(ox_java_question *question, const zend_string *text) {
    ox_java_add_text(question, ZSTR_VAL(text), MIN(ZSTR_LEN(text), MOST_TEXT_BYTES));
}

static void add_attribute(ox_java_question *question, const zend_string *name, zval *value) {
    add_text(question, name);
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_STRING) {
        add_text(question, Z_STR_P(value));
    } else {
        ox_java_add(question, value);
    }
}

/* A failure gives null: tracing throws nothing into a script. */
static void ask(ox_java_question *question, zval *answer) {
    if (ox_java_ask(question, answer) != OX_JAVA_OK) {
        zval_ptr_dtor(answer);
        ZVAL_NULL(answer);
    }
}

static void tell(ox_java_question *question) {
    zval answer;
    ask(question, &answer);
    zval_ptr_dtor(&answer);
}

/* False if Java has no span for the object. */
static bool begin_about(zval *span, ox_java_topic topic, ox_java_question *question) {
    zval scratch;
    zval *id = zend_read_property(span_class, Z_OBJ_P(span), ZEND_STRL("id"), true, &scratch);
    if (Z_TYPE_P(id) != IS_LONG || Z_LVAL_P(id) == 0 || !ox_java_is_traced()) {
        return false;
    }
    *question = ox_java_begin(topic);
    ox_java_add(question, id);
    return true;
}

/* False if it has thrown. */
static bool check_attributes(zend_array *attributes) {
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(attributes, name, value) {
        ZVAL_DEREF(value);
        if (!name) {
            zend_argument_type_error(2, "must have names as its keys");
            return false;
        }
        if (Z_TYPE_P(value) > IS_STRING) {
            zend_argument_type_error(2, "must hold scalars or null, %s given for \"%.100s\"",
                                     zend_zval_value_name(value), ZSTR_VAL(name));
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

static void add_attributes(ox_java_question *question, zend_array *attributes) {
    int left = MOST_ATTRIBUTES;
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(attributes, name, value) {
        if (name && left-- > 0) {
            add_attribute(question, name, value);
        }
    }
    ZEND_HASH_FOREACH_END();
}

ZEND_METHOD(OxPHP_Jakarta_Span, __construct) {}

ZEND_METHOD(OxPHP_Jakarta_Span, start) {
    zend_string *name;
    zend_array *attributes = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|h", &name, &attributes) == FAILURE ||
        (attributes && !check_attributes(attributes))) {
        RETURN_THROWS();
    }
    object_init_ex(return_value, span_class);
    if (ox_java_is_traced()) {
        ox_java_question question = ox_java_begin(OX_JAVA_START_SPAN);
        add_text(&question, name);
        if (attributes) {
            add_attributes(&question, attributes);
        }
        zval id;
        ask(&question, &id);
        zend_update_property(span_class, Z_OBJ_P(return_value), ZEND_STRL("id"), &id);
    }
}

static void ask_if_traced(ox_java_topic topic, zval *return_value) {
    if (ox_java_is_traced()) {
        ox_java_question question = ox_java_begin(topic);
        ask(&question, return_value);
    }
}

ZEND_METHOD(OxPHP_Jakarta_Span, traceparent) {
    ZEND_PARSE_PARAMETERS_NONE();
    ask_if_traced(OX_JAVA_TRACEPARENT, return_value);
}

ZEND_METHOD(OxPHP_Jakarta_Span, headers) {
    ZEND_PARSE_PARAMETERS_NONE();
    ask_if_traced(OX_JAVA_TRACE_HEADERS, return_value);
    if (Z_TYPE_P(return_value) == IS_NULL) {
        RETURN_EMPTY_ARRAY();
    }
}

ZEND_METHOD(OxPHP_Jakarta_Span, setAttribute) {
    zend_string *name;
    zval *value;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "Sz", &name, &value) == FAILURE) {
        RETURN_THROWS();
    }
    ox_java_question question;
    if (Z_TYPE_P(value) > IS_STRING) {
        zend_argument_type_error(2, "must be of type string|int|float|bool|null, %s given",
                                 zend_zval_value_name(value));
    } else if (begin_about(ZEND_THIS, OX_JAVA_SET_SPAN, &question)) {
        add_attribute(&question, name, value);
        tell(&question);
    }
}

/* The name of an anonymous class goes on after a NUL, with the path of its file. */
static void add_exception(ox_java_question *question, zend_object *exception) {
    const char *class = ZSTR_VAL(exception->ce->name);
    ox_java_add_text(question, class, strnlen(class, MOST_TEXT_BYTES));
    zval scratch;
    ZVAL_UNDEF(&scratch);
    zval *message = zend_read_property(zend_get_exception_base(exception), exception,
                                       ZEND_STRL("message"), true, &scratch);
    ZVAL_DEREF(message);
    add_text(question, Z_TYPE_P(message) == IS_STRING ? Z_STR_P(message) : ZSTR_EMPTY_ALLOC());
    zval_ptr_dtor(&scratch);
}

ZEND_METHOD(OxPHP_Jakarta_Span, fail) {
    zend_object *exception = NULL;
    zend_string *text = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS_OR_STR(exception, zend_ce_throwable, text)
    ZEND_PARSE_PARAMETERS_END();
    ox_java_question question;
    if (!begin_about(ZEND_THIS, OX_JAVA_FAIL_SPAN, &question)) {
        return;
    }
    if (exception) {
        add_exception(&question, exception);
    } else {
        add_text(&question, ZSTR_EMPTY_ALLOC());
        add_text(&question, text ? text : ZSTR_EMPTY_ALLOC());
    }
    tell(&question);
}

ZEND_METHOD(OxPHP_Jakarta_Span, end) {
    ZEND_PARSE_PARAMETERS_NONE();
    ox_java_question question;
    if (begin_about(ZEND_THIS, OX_JAVA_END_SPAN, &question)) {
        tell(&question);
    }
}
