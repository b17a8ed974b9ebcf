#include "jakarta/wire.h"
#include "jakarta/dates.h"
#include "jakarta/objects.h"
#include "request/questions.h"
#include "request/fibers.h"
#include "state/request.h"

#include "ext/date/php_date.h"
#include "ext/json/php_json.h"
#include "zend_enum.h"
#include "zend_interfaces.h"

typedef enum {
    TAG_NULL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_STRING,
    TAG_LIST,
    TAG_MAP,
    TAG_DATE,       /* an ox_moment, and the name of its zone as a string */
    TAG_LOCAL_DATE, /* only from Java: an ox_moment that is read as in UTC */
    TAG_INTERVAL,   /* an ox_interval */
} tag;

static void put(ox_java_question *question, const void *data, size_t size) {
    if (question->problem) {
        return;
    }
    if (smart_str_get_len(&question->bytes) + size > OX_JAVA_MAX_BYTES) {
        question->problem =
            zend_strpprintf(0, "More than %d bytes can't cross to Java at once", OX_JAVA_MAX_BYTES);
        return;
    }
    smart_str_appendl(&question->bytes, data, size);
}

static void put_u32(ox_java_question *question, uint32_t number) {
    put(question, &number, sizeof(number));
}

static void add_integer(ox_java_question *question, int64_t number) {
    put_u32(question, TAG_INTEGER);
    put(question, &number, sizeof(number));
}

bool ox_java_is_traced(void) {
    return ox && ox->current && ox_request_variable(ZEND_STRL("TRACEPARENT"));
}

ox_java_question ox_java_begin(ox_java_topic topic) {
    ox_java_question question = {.topic = topic};
    if (EG(active_fiber) && ox_java_is_traced()) {
        put_u32(&question, OX_JAVA_IN_FIBER);
        add_integer(&question, EG(active_fiber)->std.handle);
    }
    put_u32(&question, topic);
    return question;
}

void ox_java_add_text(ox_java_question *question, const char *text, size_t length) {
    put_u32(question, TAG_STRING);
    put_u32(question, length);
    put(question, text, length);
    put(question, "", 1);
}

/* An array or object that the value at hand is inside of. Nothing is marked, since code may run. */
typedef struct step {
    const struct step *outer;
    const void *container;
    int length; /* of the chain, which each jsonSerialize() adds to */
    int depth;  /* in what Java reads */
    zval key;   /* of the element at hand; undefined in an object, which an array stands for */
} step;

static void append_place(smart_str *text, const step *at) {
    if (!at) {
        return;
    }
    append_place(text, at->outer);
    if (Z_TYPE(at->key) == IS_STRING) {
        smart_str_append_printf(text, "[%.100s]", Z_STRVAL(at->key));
    } else if (Z_TYPE(at->key) == IS_LONG) {
        smart_str_append_printf(text, "[" ZEND_LONG_FMT "]", Z_LVAL(at->key));
    }
}

static void refuse(ox_java_question *question, const step *at, zval *value, const char *why) {
    smart_str text = {0};
    smart_str_append_printf(&text, "A value of type %s can't cross to Java",
                            zend_zval_value_name(value));
    if (at && at->depth > 0) {
        smart_str_appends(&text, ", at ");
        append_place(&text, at);
    }
    smart_str_append_printf(&text, ": %s", why);
    if (!question->problem) {
        question->problem = smart_str_extract(&text);
    }
    smart_str_free(&text);
}

/* Fills in the step into an array or an object, unless that is refused. */
static bool enter(ox_java_question *question, zval *value, const step *outer, step *inner) {
    *inner = (step){.outer = outer,
                    .container = Z_COUNTED_P(value),
                    .length = (outer ? outer->length : 0) + 1,
                    .depth = (outer ? outer->depth : 0) + (Z_TYPE_P(value) == IS_ARRAY)};
    for (const step *at = outer; at; at = at->outer) {
        if (at->container == inner->container) {
            refuse(question, outer, value, "it contains itself, and so makes a cycle");
            return false;
        }
    }
    if (inner->depth > OX_JAVA_MAX_DEPTH || inner->length > 4 * OX_JAVA_MAX_DEPTH) {
        question->problem = zend_strpprintf(
            0, "A value nested deeper than %d levels can't cross to Java", OX_JAVA_MAX_DEPTH);
    }
    return !question->problem;
}

static void add_value(ox_java_question *question, zval *value, const step *outer);

static void add_array(ox_java_question *question, zval *value, bool list, const step *outer) {
    step inner;
    if (!enter(question, value, outer, &inner)) {
        return;
    }
    zval array; /* so that code that an element runs can change only a copy */
    ZVAL_COPY(&array, value);
    put_u32(question, list ? TAG_LIST : TAG_MAP);
    put_u32(question, zend_hash_num_elements(Z_ARRVAL(array)));
    zend_ulong index;
    zend_string *key;
    zval *element;
    ZEND_HASH_FOREACH_KEY_VAL(Z_ARRVAL(array), index, key, element) {
        ZVAL_LONG(&inner.key, (zend_long)index);
        if (key) {
            ZVAL_STR(&inner.key, key);
            ox_java_add_text(question, ZSTR_VAL(key), ZSTR_LEN(key));
        } else if (!list) {
            add_integer(question, (int64_t)index);
        }
        add_value(question, element, &inner);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&array);
}

/* Gives up the question if the application's code has thrown. */
static bool has_thrown(ox_java_question *question) {
    if ((EG(exception) || ZEND_HAS_OOM()) && !question->problem) {
        question->problem = ZSTR_EMPTY_ALLOC();
    }
    return question->problem != NULL;
}

static void add_properties(ox_java_question *question, zval *object, const step *inner) {
    if (!ox_is_plain_object(Z_OBJ_P(object))) {
        refuse(question, inner, object, "its state is not in public properties");
        return;
    }
    zval properties;
    ZVAL_ARR(&properties, ox_public_properties(Z_OBJ_P(object)));
    bool is_empty = zend_hash_num_elements(Z_ARRVAL(properties)) == 0;
    if (!has_thrown(question) && is_empty && Z_OBJCE_P(object)->default_properties_count > 0) {
        refuse(question, inner, object,
               "it has no public property with a value; implement JsonSerializable");
    } else if (!question->problem) {
        add_array(question, &properties, false, inner);
    }
    zval_ptr_dtor(&properties);
}

static void add_own_object(ox_java_question *question, zval *value, const step *outer) {
    step inner;
    if (!enter(question, value, outer, &inner)) {
        return;
    }
    zval object, shown;
    ZVAL_COPY(&object, value);
    if (instanceof_function(Z_OBJCE(object), php_json_serializable_ce)) {
        zend_call_method_with_0_params(Z_OBJ(object), NULL, NULL, "jsonserialize", &shown);
    } else {
        ZVAL_COPY(&shown, &object);
    }
    if (!has_thrown(question) && Z_TYPE(shown) == IS_OBJECT && Z_OBJ(shown) == Z_OBJ(object)) {
        add_properties(question, &object, &inner);
    } else {
        add_value(question, &shown, &inner);
    }
    zval_ptr_dtor(&shown);
    zval_ptr_dtor(&object);
    has_thrown(question);
}

static void add_date(ox_java_question *question, zval *value, const step *outer) {
    ox_moment moment;
    const char *zone = ox_moment_of(Z_OBJ_P(value), &moment);
    if (!zone) {
        refuse(question, outer, value, "its constructor has not run");
        return;
    }
    put_u32(question, TAG_DATE);
    put(question, &moment, sizeof(moment));
    ox_java_add_text(question, zone, strlen(zone));
}

static void add_interval(ox_java_question *question, zval *value, const step *outer) {
    ox_interval interval;
    if (!ox_interval_of(Z_OBJ_P(value), &interval)) {
        refuse(question, outer, value, "it has no fixed length");
        return;
    }
    put_u32(question, TAG_INTERVAL);
    put(question, &interval, sizeof(interval));
}

static void add_object(ox_java_question *question, zval *value, const step *outer) {
    zend_object *object = Z_OBJ_P(value);
    const zend_class_entry *class = object->ce;
    if (instanceof_function(class, php_date_get_interface_ce())) {
        add_date(question, value, outer);
    } else if (instanceof_function(class, php_date_get_interval_ce())) {
        add_interval(question, value, outer);
    } else if (!(class->ce_flags & ZEND_ACC_ENUM) ||
               instanceof_function(class, php_json_serializable_ce)) {
        add_own_object(question, value, outer);
    } else if (class->enum_backing_type == IS_UNDEF) {
        add_value(question, zend_enum_fetch_case_name(object), outer);
    } else {
        add_value(question, zend_enum_fetch_case_value(object), outer);
    }
}

static void add_value(ox_java_question *question, zval *value, const step *outer) {
    if (question->problem) {
        return;
    }
    ZVAL_DEREF(value);
    switch (Z_TYPE_P(value)) {
    case IS_NULL:
        put_u32(question, TAG_NULL);
        break;
    case IS_FALSE:
    case IS_TRUE:
        put_u32(question, Z_TYPE_P(value) == IS_TRUE ? TAG_TRUE : TAG_FALSE);
        break;
    case IS_LONG:
        add_integer(question, Z_LVAL_P(value));
        break;
    case IS_DOUBLE:
        put_u32(question, TAG_FLOAT);
        put(question, &Z_DVAL_P(value), sizeof(double));
        break;
    case IS_STRING:
        ox_java_add_text(question, Z_STRVAL_P(value), Z_STRLEN_P(value));
        break;
    case IS_ARRAY:
        add_array(question, value, zend_array_is_list(Z_ARRVAL_P(value)), outer);
        break;
    case IS_OBJECT:
        add_object(question, value, outer);
        break;
    default:
        refuse(question, outer, value, "use scalars, arrays and objects");
    }
}

void ox_java_add(ox_java_question *question, zval *value) {
    add_value(question, value, NULL);
}

static void read_time(ox_reader *reader, tag kind, zval *value) {
    if (kind == TAG_INTERVAL) {
        int64_t parts[sizeof(ox_interval) / sizeof(int64_t)];
        for (size_t i = 0; i < OX_COUNT(parts); i++) {
            parts[i] = ox_read_i64(reader);
        }
        ox_interval interval;
        memcpy(&interval, parts, sizeof(interval));
        ox_new_interval(value, interval);
        return;
    }
    ox_moment moment;
    moment.seconds = ox_read_i64(reader);
    moment.micros = ox_read_i64(reader);
    moment.offset = ox_read_i64(reader);
    if (kind == TAG_LOCAL_DATE) {
        ox_new_local_date(value, moment);
    } else {
        ox_read_u32(reader);
        ox_new_date(value, moment, ox_read_text(reader).data);
    }
}

/*
 * Java has kept to the limits. Making a date may lead to an exchange, which overwrites the frame,
 * so at the first one the reader moves to a `copy`.
 */
static void read_value(ox_reader *reader, zval *value, zend_string **copy) {
    tag kind = ox_read_u32(reader);
    if (kind == TAG_LIST || kind == TAG_MAP) {
        uint32_t count = ox_read_u32(reader);
        array_init_size(value, count);
        for (uint32_t i = 0; i < count; i++) {
            zval key, element;
            ZVAL_LONG(&key, i);
            if (kind == TAG_MAP) {
                read_value(reader, &key, copy);
            }
            read_value(reader, &element, copy);
            if (Z_TYPE(key) == IS_STRING) {
                zend_symtable_update(Z_ARRVAL_P(value), Z_STR(key), &element);
                zval_ptr_dtor_str(&key);
            } else {
                zend_hash_index_update(Z_ARRVAL_P(value), Z_LVAL(key), &element);
            }
        }
    } else if (kind == TAG_STRING) {
        ox_text text = ox_read_text(reader);
        ZVAL_STRINGL(value, text.data, text.length);
    } else if (kind == TAG_INTEGER) {
        ZVAL_LONG(value, ox_read_i64(reader));
    } else if (kind == TAG_FLOAT) {
        ZVAL_DOUBLE(value, ox_read_f64(reader));
    } else if (kind >= TAG_DATE) {
        if (!*copy) {
            *copy = zend_string_init(reader->at, reader->end - reader->at, false);
            *reader = (ox_reader){ZSTR_VAL(*copy), ZSTR_VAL(*copy) + ZSTR_LEN(*copy)};
        }
        read_time(reader, kind, value);
    } else if (kind == TAG_NULL) {
        ZVAL_NULL(value);
    } else {
        ZVAL_BOOL(value, kind == TAG_TRUE);
    }
}

/* These may take long, and don't start once the request's time is up. */
static bool is_work(ox_java_topic topic) {
    return topic == OX_JAVA_CALL_BEAN || topic == OX_JAVA_SQL || topic == OX_JAVA_BEGIN ||
           topic == OX_JAVA_COMMIT;
}

void ox_java_tell(ox_java_topic topic, int64_t subject) {
    if (!ox || !ox->current || ox->dying) {
        return;
    }
    struct {
        uint32_t topic, tag;
        int64_t subject;
    } question = {topic, TAG_INTEGER, subject};
    ox_note_bytes(OX_JAVA_BYTES, (const char *)&question, sizeof(question));
    ox_question(OX_JAVA, false);
    ox_write_u32(false);
    ox_exchange();
}

/*
 * A hooked bean call opts in to overlap. The container may have to fetch a session from another
 * node, which is a wait like that for its lock. All else is answered at once.
 */
static bool may_park(ox_java_topic topic) {
    if (is_work(topic)) {
        return (ox->hooks & OX_HOOK_JAVA) && ox_prepare_to_park();
    }
    return (topic == OX_JAVA_OPEN_SESSION || topic == OX_JAVA_RENEW_SESSION) && ox_can_park();
}

ox_java_status ox_java_ask(ox_java_question *question, zval *answer) {
    if (question->problem) {
        smart_str_free(&question->bytes);
        ZVAL_STR(answer, question->problem);
        return ZSTR_LEN(question->problem) > 0 ? OX_JAVA_INVALID_ARGUMENT : OX_JAVA_UNWINDING;
    }
    if (!ox || !ox->current) {
        smart_str_free(&question->bytes);
        ZVAL_STRING(answer, "The container can't be reached from outside a worker");
        return OX_JAVA_UNAVAILABLE;
    }
    ZVAL_NULL(answer);
    bool is_call = is_work(question->topic);
    bool can_park = may_park(question->topic);
    if (is_call && EG(exception)) {
        smart_str_free(&question->bytes);
        return OX_JAVA_UNWINDING;
    }
    ox_note_bytes(OX_JAVA_BYTES, ZSTR_VAL(question->bytes.s), ZSTR_LEN(question->bytes.s));
    smart_str_free(&question->bytes);
    ox_question(OX_JAVA, can_park);
    ox_write_u32(is_call);
    ox_reader reader;
    ox_verdict verdict = ox_ask(&reader);
    if (verdict == OX_REFUSED) {
        ZVAL_STRING(answer, "The time limit passed before the container answered");
        return OX_JAVA_UNAVAILABLE;
    }
    if (verdict != OX_GO) {
        return OX_JAVA_UNWINDING;
    }
    ox_java_status status = ox_read_u32(&reader);
    zend_string *copy = NULL;
    read_value(&reader, answer, &copy);
    if (copy) {
        zend_string_release(copy);
    }
    return status;
}
