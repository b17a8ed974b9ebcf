/* mysqli's connections. */
#include "hooks/clients.h"

#if __has_include("ext/mysqli/php_mysqli_structs.h")
#include "ext/mysqli/php_mysqli_structs.h"

static zend_class_entry *link_class, *statement_class, *result_class;
static zend_object *(*php_create_link)(zend_class_entry *class);
static _Atomic(zend_object_free_obj_t) php_free_link;

static void *resource_of(zval *subject, const zend_class_entry *class) {
    MYSQLI_RESOURCE *resource = ox_is_a(subject, class) ? Z_MYSQLI_P(subject)->ptr : NULL;
    return resource ? resource->ptr : NULL;
}

static void *connection_of(zval *subject) {
    MY_MYSQL *link = resource_of(subject, link_class);
    MY_STMT *statement = resource_of(subject, statement_class);
    MYSQLND_RES *result = resource_of(subject, result_class);
    if (link && link->mysql) {
        return link->mysql->data;
    }
    if (statement && statement->stmt && statement->stmt->data) {
        return statement->stmt->data->conn;
    }
    return result ? result->conn : NULL;
}

static bool is_unfinished(zval *subject, zval *result) {
    MYSQLND_CONN_DATA *link = connection_of(subject);
    enum mysqlnd_connection_state state = link->state.m->get(&link->state);
    return state == CONN_READY ? link->m->get_server_status(link) & SERVER_STATUS_IN_TRANS
                               : state != CONN_ALLOCED && state != CONN_QUIT_SENT;
}

/* A neighbour may be inside one of the link's statements. Then it stays open with its worker. */
static void free_link(zend_object *object) {
    zval subject;
    ZVAL_OBJ(&subject, object);
    void *connection = ox_hooked_request() ? connection_of(&subject) : NULL;
    if (connection && !ox_enter(connection, NULL)) {
        zend_object_std_dtor(object);
        return;
    }
    php_free_link(object);
    ox_forget_connection(connection);
}

/* Only an object shows where the handlers are. Threads that race here store the same values. */
static zend_object *create_link(zend_class_entry *class) {
    zend_object *link = php_create_link(class);
    zend_object_handlers *handlers = (zend_object_handlers *)link->handlers;
    zend_object_free_obj_t current = handlers->free_obj;
    if (current != free_link) {
        php_free_link = current;
        handlers->free_obj = free_link;
    }
    return link;
}

void ox_mysqli_startup(void) {
    link_class = ox_find_class("mysqli");
    statement_class = ox_find_class("mysqli_stmt");
    result_class = ox_find_class("mysqli_result");
    if (link_class) {
        php_create_link = link_class->create_object;
        link_class->create_object = create_link;
    }
}

const ox_client ox_mysqli_client = {"mysqli", connection_of, is_unfinished, NULL};
#else
void ox_mysqli_startup(void) {}
const ox_client ox_mysqli_client = {0};
#endif
