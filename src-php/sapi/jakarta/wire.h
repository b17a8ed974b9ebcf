/*
 * Questions to the container, and its answers; Wire.java is the other half.
 *
 * A question is a topic and any number of values, and an answer is a status and one value. A value
 * is a tag, and then a number, a text, or a count and that many values; twice as many for a map,
 * whose keys come first. wire.c has those of dates. Numbers and texts are as in frames.h.
 *
 * PHP's own formats would not do: JSON has no binary strings, and both it and serialize() round
 * floats by an ini setting.
 */
#pragma once

#include "state/worker.h"

#include "zend_smart_str.h"

#define OX_JAVA_MAX_BYTES 4000000
#define OX_JAVA_MAX_DEPTH 64

typedef enum {
    OX_JAVA_USER,
    OX_JAVA_IN_ROLE,   /* role */
    OX_JAVA_ATTRIBUTE, /* name */
    OX_JAVA_CONTEXT_PATH,
    OX_JAVA_CONFIG,       /* name */
    OX_JAVA_FIND_BEAN,    /* name */
    OX_JAVA_CALL_BEAN,    /* name, method, arguments... */
    OX_JAVA_OPEN_SESSION, /* session.name; answered with the id */
    OX_JAVA_READ_SESSION,
    OX_JAVA_WRITE_SESSION, /* data */
    OX_JAVA_DESTROY_SESSION,
    OX_JAVA_RENEW_SESSION, /* answered with the new id */
    OX_JAVA_TAKE_CALL,     /* from Java; answered with [name, method, wants result, arguments...] */
    OX_JAVA_RETURN,        /* the result of that call, if it is wanted */
    OX_JAVA_THROW,         /* class, message, file and line as texts, from the innermost cause */

    /* The "jakarta" PDO driver; pdo.h describes the fields and the answers. */
    OX_JAVA_FIND_DATA_SOURCE, /* name */
    OX_JAVA_SQL_PIECE,        /* offset, some bytes of the next operation's fields */
    OX_JAVA_SQL,              /* offset, their last bytes, operation, and the PDO's five values */
    OX_JAVA_NEXT_PAGE,        /* result */
    OX_JAVA_DROP_RESULT,      /* result; told */
    OX_JAVA_ROLL_BACK_PDO,    /* id; told */
    OX_JAVA_CLOSE_PDO,        /* id; told */

    /* The JTA transaction. */
    OX_JAVA_BEGIN,
    OX_JAVA_COMMIT,
    OX_JAVA_ROLL_BACK, /* told */

    /* Only of a request that is traced. */
    OX_JAVA_IN_FIBER,   /* a number for the Fiber, and then the topic and values of its question */
    OX_JAVA_START_SPAN, /* name, then names and values; answered with its id */
    OX_JAVA_SET_SPAN,   /* id, name, value */
    OX_JAVA_FAIL_SPAN,  /* id, class or nothing, message */
    OX_JAVA_END_SPAN,   /* id */
    OX_JAVA_TRACEPARENT,
    OX_JAVA_TRACE_HEADERS,
} ox_java_topic;

/* The value of a failure is its message, unless this says otherwise. */
typedef enum {
    OX_JAVA_OK,
    OX_JAVA_EXCEPTION, /* a list of [class, message], from the innermost cause */
    OX_JAVA_INVALID_ARGUMENT,
    OX_JAVA_BAD_METHOD_CALL,
    OX_JAVA_UNEXPECTED_VALUE,
    OX_JAVA_UNAVAILABLE,
    OX_JAVA_UNWINDING, /* not from Java: an exception is on its way */
} ox_java_status;

typedef struct {
    ox_java_topic topic;
    smart_str bytes;
    /* Why a value could not be added, or empty if adding it threw. Then it is never sent. */
    zend_string *problem;
} ox_java_question;

/* Whether the current request is part of a trace. */
bool ox_java_is_traced(void);

ox_java_question ox_java_begin(ox_java_topic topic);
void ox_java_add_text(ox_java_question *question, const char *text, size_t length);
/* May run the application's code, such as jsonSerialize(). */
void ox_java_add(ox_java_question *question, zval *value);

/* Frees the question and waits for the answer, whose value then belongs to the caller. */
ox_java_status ox_java_ask(ox_java_question *question, zval *answer);

/*
 * For what Java does in its own time, but before the request's next call. This never waits, throws
 * or allocates, so it may be used while an object is freed, and after a fatal error.
 */
void ox_java_tell(ox_java_topic topic, int64_t subject);
