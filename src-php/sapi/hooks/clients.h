/* What clients.c needs to know of an extension whose functions use connections. */
#pragma once

#include "hooks/hooks.h"

typedef struct {
    const char *extension; /* NULL if this PHP was built without it */
    /* What an object or resource stands for, or NULL. */
    void *(*connection)(zval *subject);
    /* After a call: whether the connection must stay with its request. */
    bool (*unfinished)(zval *subject, zval *result);
    /* For a call that may pick up a connection that exists already: that one, else NULL. */
    void *(*opens)(zend_execute_data *call);
} ox_client;

extern const ox_client ox_pdo_client, ox_mysqli_client;

void ox_pdo_startup(void);
void ox_mysqli_startup(void);

static inline zend_class_entry *ox_find_class(const char *name) {
    return zend_hash_str_find_ptr(CG(class_table), name, strlen(name));
}

static inline bool ox_is_a(const zval *subject, const zend_class_entry *class) {
    return Z_TYPE_P(subject) == IS_OBJECT && instanceof_function(Z_OBJCE_P(subject), class);
}
