/* The methods of a PDO object. */
#include "jakarta/jakarta.h"
#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
#include "zend/symbols.h"

static __thread int64_t last_id;

static ox_pdo *pdo_of(const pdo_dbh_t *dbh) {
    return dbh->driver_data;
}

static bool perform(pdo_dbh_t *dbh, ox_sql_operation operation, ox_sql_kind kind,
                    const zend_string *subject, zval *value) {
    ox_sql_field field = {subject ? kind : OX_SQL_NULL, NULL, subject};
    return ox_pdo_perform(dbh, NULL, operation, &field, 1, value);
}

/* The connections of other requests go back when those end. */
static void close_handle(pdo_dbh_t *dbh) {
    ox_pdo *pdo = pdo_of(dbh);
    const ox_pdo_use *use = ox_find_entry(&pdo->uses);
    if (use && use->known_to_java) {
        ox_java_tell(OX_JAVA_CLOSE_PDO, pdo->id);
    }
    zend_hash_destroy(&pdo->uses);
    free(pdo->settings);
    free(pdo);
    dbh->driver_data = NULL;
}

static zend_long exec(pdo_dbh_t *dbh, const zend_string *sql) {
    zval count;
    return perform(dbh, OX_SQL_EXEC, OX_SQL_TEXT, sql, &count) ? Z_LVAL(count) : -1;
}

static zend_string *quote(pdo_dbh_t *dbh, const zend_string *text, enum pdo_param_type type) {
    ox_sql_kind kind = PDO_PARAM_TYPE(type) == PDO_PARAM_LOB ? OX_SQL_BINARY : OX_SQL_TEXT;
    zval literal;
    return perform(dbh, OX_SQL_QUOTE, kind, text, &literal) ? Z_STR(literal) : NULL;
}

static bool begin(pdo_dbh_t *dbh) {
    zval none;
    return perform(dbh, OX_SQL_BEGIN, OX_SQL_NULL, NULL, &none);
}

static bool commit(pdo_dbh_t *dbh) {
    zval none;
    return perform(dbh, OX_SQL_COMMIT, OX_SQL_NULL, NULL, &none);
}

static bool in_transaction(pdo_dbh_t *dbh) {
    const ox_pdo_use *use = ox_find_entry(&pdo_of(dbh)->uses);
    return use && use->in_transaction;
}

/* PDO also calls this while it frees the object, where nothing may wait. */
static bool roll_back(pdo_dbh_t *dbh) {
    ox_pdo_use *use = ox_find_entry(&pdo_of(dbh)->uses);
    if (use) {
        use->in_transaction = false;
        ox_java_tell(OX_JAVA_ROLL_BACK_PDO, pdo_of(dbh)->id);
    }
    return true;
}

static zend_string *last_insert_id(pdo_dbh_t *dbh, const zend_string *sequence) {
    zval id;
    return perform(dbh, OX_SQL_LAST_ID, OX_SQL_TEXT, sequence, &id) ? Z_STR(id) : NULL;
}

static void describe_error(pdo_dbh_t *dbh, pdo_stmt_t *stmt, zval *info) {
    const ox_pdo_use *use = ox_find_entry(&pdo_of(dbh)->uses);
    if (use && use->error_message) {
        add_next_index_long(info, use->error_code);
        add_next_index_string(info, use->error_message);
    }
}

/* Applications set the first two out of habit. Statements are always the driver's own. */
static bool set_attribute(pdo_dbh_t *dbh, zend_long attribute, zval *value) {
    return attribute == PDO_ATTR_EMULATE_PREPARES ||
           (attribute == PDO_ATTR_AUTOCOMMIT && zend_is_true(value));
}

static int describe(pdo_dbh_t *dbh, zend_ulong index, zval *result) {
    zval facts;
    if (!perform(dbh, OX_SQL_DESCRIBE, OX_SQL_NULL, NULL, &facts)) {
        return -1;
    }
    ZVAL_COPY(result, zend_hash_index_find(Z_ARRVAL(facts), index));
    zval_ptr_dtor(&facts);
    return 1;
}

static int get_attribute(pdo_dbh_t *dbh, zend_long attribute, zval *result) {
    switch (attribute) {
    case PDO_ATTR_SERVER_INFO:
        return describe(dbh, 0, result);
    case PDO_ATTR_SERVER_VERSION:
        return describe(dbh, 1, result);
    case PDO_ATTR_CLIENT_VERSION:
        return describe(dbh, 2, result);
    case PDO_ATTR_AUTOCOMMIT:
    case PDO_ATTR_EMULATE_PREPARES:
        ZVAL_BOOL(result, attribute == PDO_ATTR_AUTOCOMMIT);
        return 1;
    default:
        return 0;
    }
}

static const struct pdo_dbh_methods methods = {
    .closer = close_handle,
    .preparer = ox_pdo_prepare,
    .doer = exec,
    .quoter = quote,
    .begin = begin,
    .commit = commit,
    .rollback = roll_back,
    .set_attribute = set_attribute,
    .last_id = last_insert_id,
    .fetch_err = describe_error,
    .get_attribute = get_attribute,
    .in_transaction = in_transaction,
};

static void free_use(zval *element) {
    ox_pdo_use *use = Z_PTR_P(element);
    free(use->error_message);
    free(use);
}

/* It never suspends: PDO has replaced the error handling, and may be opening a persistent handle.
 */
static bool find_source(pdo_dbh_t *dbh) {
    if ((dbh->username && *dbh->username) || (dbh->password && *dbh->password)) {
        return ox_pdo_fail(dbh, NULL, "28000",
                           "The container's DataSource has the user and the password; give none");
    }
    if (!dbh->auto_commit) {
        return ox_pdo_fail(dbh, NULL, "IM001",
                           "PDO::ATTR_AUTOCOMMIT can't be off; use beginTransaction()");
    }
    ox_java_question question = ox_java_begin(OX_JAVA_FIND_DATA_SOURCE);
    ox_java_add_text(&question, dbh->data_source, dbh->data_source_len);
    zval none;
    return ox_pdo_ask(dbh, NULL, &question, &none);
}

/* All is on the C heap, since the handle may be a persistent one. */
static int open_handle(pdo_dbh_t *dbh, zval *options) {
    if (dbh->methods == &methods) {
        close_handle(dbh); /* the constructor has been called again */
    }
    ox_pdo *pdo = pecalloc(1, sizeof(*pdo), true);
    pdo->id = ++last_id;
    zend_hash_init(&pdo->uses, 0, NULL, free_use, true);
    dbh->driver_data = pdo;
    dbh->methods = &methods;
    dbh->alloc_own_columns = true;
    if (find_source(dbh)) {
        return true;
    }
    const ox_pdo_use *use = ox_find_entry(&pdo->uses);
    if (!EG(exception) && use && use->error_message) {
        pdo_throw_exception(use->error_code, use->error_message, &dbh->error_code);
    }
    return false;
}

static bool is_ours(const pdo_dbh_t *dbh) {
    return dbh->methods == &methods && dbh->driver_data;
}

static void call_as_own(INTERNAL_FUNCTION_PARAMETERS, zif_handler body) {
    pdo_dbh_t *dbh = Z_PDO_DBH_P(ZEND_THIS);
    if (is_ours(dbh)) {
        ox_claim_pdo(dbh);
    }
    body(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* Those that read or set the SQLSTATE. */
#define EACH_WRAPPED_METHOD(DO)                                                                    \
    DO(prepare)                                                                                    \
    DO(exec)                                                                                       \
    DO(quote)                                                                                      \
    DO(begintransaction)                                                                           \
    DO(commit)                                                                                     \
    DO(rollback)                                                                                   \
    DO(lastinsertid)                                                                               \
    DO(getattribute)                                                                               \
    DO(setattribute)                                                                               \
    DO(errorcode)                                                                                  \
    DO(errorinfo)

#define DEFINE_WRAPPER(name)                                                                       \
    static zif_handler php_##name;                                                                 \
    static ZEND_NAMED_FUNCTION(method_##name) {                                                    \
        call_as_own(INTERNAL_FUNCTION_PARAM_PASSTHRU, php_##name);                                 \
    }
EACH_WRAPPED_METHOD(DEFINE_WRAPPER)

static zif_handler php_query;

/* PDO keeps a statement that failed, and would give its SQLSTATE to every request. */
static ZEND_NAMED_FUNCTION(method_query) {
    call_as_own(INTERNAL_FUNCTION_PARAM_PASSTHRU, php_query);
    pdo_dbh_t *dbh = Z_PDO_DBH_P(ZEND_THIS);
    if (is_ours(dbh) && dbh->query_stmt) {
        ox_claim_pdo(dbh);
        strlcpy(dbh->error_code, dbh->query_stmt->error_code, sizeof(pdo_error_type));
        dbh->query_stmt = NULL;
        zval_ptr_dtor(&dbh->query_stmt_zval);
    }
}

void ox_pdo_driver_startup(void) {
    static const pdo_driver_t driver = {PDO_DRIVER_HEADER(jakarta), open_handle};
    php_pdo_register_driver(&driver);
    HashTable *functions = &php_pdo_get_dbh_ce()->function_table;
#define WRAP(name) php_##name = ox_replace_function(functions, #name, method_##name);
    EACH_WRAPPED_METHOD(WRAP)
    WRAP(query)
    ox_pdo_statement_startup();
}
#else
void ox_pdo_driver_startup(void) {}
#endif
