/*
 * The methods of a PDOStatement. Java gets the SQL with each execution, so a statement is as free
 * of any request as its PDO is. Only an execution can suspend: PDO keeps a fetch's work in the
 * statement, which a neighbour may be using too.
 */
#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
#include "zend/symbols.h"

#include "ext/pdo/php_pdo_error.h"

/* One request's result. */
typedef struct {
    ox_entry entry;
    ox_rows rows;
    zval row_sets; /* each is [count, columns], and a column [name, type, length, scale, PDO's type]
                    */
    zend_ulong row_set;
    zend_long rows_left;
    zval row;
} cursor;

typedef struct {
    HashTable cursors;
    ox_bindings bindings;
} statement;

static HashTable *cursors_of(const pdo_stmt_t *stmt) {
    return &((statement *)stmt->driver_data)->cursors;
}

static ox_bindings *bindings_of(const pdo_stmt_t *stmt) {
    return &((statement *)stmt->driver_data)->bindings;
}

void ox_claim_statement(pdo_stmt_t *stmt) {
    ox_claim_bindings(stmt, bindings_of(stmt));
}

static const zval *item(const zval *list, zend_ulong index) {
    return list && Z_TYPE_P(list) == IS_ARRAY ? zend_hash_index_find(Z_ARRVAL_P(list), index)
                                              : NULL;
}

static const zval *columns_of(const cursor *own) {
    return own ? item(item(&own->row_sets, own->row_set), 1) : NULL;
}

static int column_count(const cursor *own) {
    const zval *columns = columns_of(own);
    return columns ? (int)zend_hash_num_elements(Z_ARRVAL_P(columns)) : 0;
}

static void empty(cursor *own, bool tell_java) {
    if (own->rows.result && tell_java) {
        ox_java_tell(OX_JAVA_DROP_RESULT, own->rows.result);
    }
    if (own->rows.page) {
        zend_string_release(own->rows.page);
    }
    zval_ptr_dtor(&own->row_sets);
    zval_ptr_dtor(&own->row);
    *own = (cursor){.entry = own->entry};
}

static void free_cursor(zval *element) {
    empty(Z_PTR_P(element), ox_is_own_entry(element));
    efree(Z_PTR_P(element));
}

static int free_statement(pdo_stmt_t *stmt) {
    ox_free_bindings(bindings_of(stmt));
    zend_hash_destroy(cursors_of(stmt));
    efree(stmt->driver_data);
    stmt->driver_data = NULL;
    return true;
}

static int close_cursor(pdo_stmt_t *stmt) {
    empty(ox_own_entry(cursors_of(stmt), sizeof(cursor)), true);
    return true;
}

/* NULL if it has thrown, or has set the error. */
static zend_string *bytes_of(pdo_stmt_t *stmt, zval *value) {
    if (Z_TYPE_P(value) != IS_RESOURCE) {
        return zval_try_get_string(value);
    }
    php_stream *stream =
        zend_fetch_resource2_ex(value, NULL, php_file_le_stream(), php_file_le_pstream());
    if (!stream) {
        ox_pdo_fail(stmt->dbh, stmt, "HY105", "Expected an open stream");
        return NULL;
    }
    zend_string *bytes = php_stream_copy_to_mem(stream, PHP_STREAM_COPY_ALL, false);
    if (!bytes) {
        bytes = ZSTR_EMPTY_ALLOC();
    }
    if (EG(exception) || ZEND_HAS_OOM() || !php_stream_eof(stream)) {
        zend_string_release(bytes);
        ox_pdo_fail(stmt->dbh, stmt, "HY105", "A parameter's stream can't be read to its end");
        return NULL;
    }
    ox_bind_in_place_of(stmt, bindings_of(stmt), Z_RES_P(value), bytes);
    return bytes;
}

static ox_sql_kind kind_of(enum pdo_param_type declared, const zval *value) {
    enum pdo_param_type type = PDO_PARAM_TYPE(declared);
    if (type == PDO_PARAM_NULL || Z_TYPE_P(value) == IS_NULL) {
        return OX_SQL_NULL;
    }
    if (type == PDO_PARAM_LOB || type == PDO_PARAM_STR) {
        return type == PDO_PARAM_LOB ? OX_SQL_BINARY : OX_SQL_TEXT;
    }
    if (Z_TYPE_P(value) == IS_TRUE || Z_TYPE_P(value) == IS_FALSE) {
        return type == PDO_PARAM_BOOL ? OX_SQL_BOOLEAN : OX_SQL_INTEGER;
    }
    return Z_TYPE_P(value) == IS_LONG ? OX_SQL_INTEGER : OX_SQL_TEXT;
}

/*
 * Fills in the fields after the first. All is copied before any is converted, which may run code
 * that binds again.
 */
static bool read_parameters(pdo_stmt_t *stmt, ox_sql_field *fields, uint32_t count) {
    zval *values = safe_emalloc(count, sizeof(zval), 0);
    uint32_t copied = 1;
    struct pdo_bound_param_data *parameter;
    ZEND_HASH_FOREACH_PTR(stmt->bound_params, parameter) {
        ZVAL_COPY_DEREF(&values[copied], &parameter->parameter);
        fields[copied].kind = kind_of(parameter->param_type, &values[copied]);
        fields[copied++].name = parameter->name ? zend_string_copy(parameter->name)
                                                : zend_long_to_str(parameter->paramno);
    }
    ZEND_HASH_FOREACH_END();
    bool whole = true;
    for (uint32_t i = 1; i < copied; i++) {
        if (fields[i].kind == OX_SQL_BOOLEAN || fields[i].kind == OX_SQL_INTEGER) {
            fields[i].bytes = zend_long_to_str(zval_get_long(&values[i]));
        } else if (whole && fields[i].kind != OX_SQL_NULL) {
            fields[i].bytes = bytes_of(stmt, &values[i]);
            whole = fields[i].bytes != NULL;
        }
        zval_ptr_dtor(&values[i]);
    }
    efree(values);
    return whole && !EG(exception) && !ZEND_HAS_OOM();
}

static bool perform(pdo_stmt_t *stmt, zval *answer) {
    uint32_t count = 1 + (stmt->bound_params ? zend_hash_num_elements(stmt->bound_params) : 0);
    ox_sql_field *fields = ecalloc(count, sizeof(*fields));
    fields[0] = (ox_sql_field){OX_SQL_TEXT, NULL, stmt->query_string};
    bool succeeded = (count == 1 || read_parameters(stmt, fields, count)) &&
                     ox_pdo_perform(stmt->dbh, stmt, OX_SQL_EXECUTE, fields, count, answer);
    for (uint32_t i = 1; i < count; i++) {
        zend_string_release((zend_string *)fields[i].name);
        if (fields[i].bytes) {
            zend_string_release((zend_string *)fields[i].bytes);
        }
    }
    efree(fields);
    return succeeded;
}

static void enter_row_set(pdo_stmt_t *stmt, cursor *own, zend_ulong index) {
    const zval *count = item(item(&own->row_sets, index), 0);
    own->row_set = index;
    stmt->row_count = count ? Z_LVAL_P(count) : 0;
    own->rows_left = column_count(own) > 0 ? stmt->row_count : 0;
    php_pdo_stmt_set_column_count(stmt, -1); /* so that PDO forgets the names */
    php_pdo_stmt_set_column_count(stmt, column_count(own));
}

static int execute(pdo_stmt_t *stmt) {
    close_cursor(stmt);
    /* Or a neighbour's fetch would find no more rows. */
    stmt->executed = true;
    zval answer;
    if (!perform(stmt, &answer)) {
        return false;
    }
    stmt->executed = false;
    cursor *own = ox_own_entry(cursors_of(stmt), sizeof(cursor));
    empty(own, true);
    own->rows =
        (ox_rows){Z_LVAL_P(item(&answer, 0)), zend_string_copy(Z_STR_P(item(&answer, 1))), 0};
    zval *row_sets = zend_hash_index_find(Z_ARRVAL(answer), 2);
    ZVAL_COPY_VALUE(&own->row_sets, row_sets);
    ZVAL_NULL(row_sets);
    zval_ptr_dtor(&answer);
    enter_row_set(stmt, own, 0);
    return true;
}

static bool next_row(pdo_stmt_t *stmt, cursor *own) {
    zval_ptr_dtor(&own->row);
    ZVAL_UNDEF(&own->row);
    if (own->rows_left == 0) {
        return false;
    }
    own->rows_left--;
    if (ox_read_row(stmt, &own->rows, column_count(own), &own->row)) {
        return true;
    }
    empty(own, true);
    /* fetchAll() would take a failure after the first row for the end. */
    PDO_HANDLE_STMT_ERR();
    return false;
}

static int fetch(pdo_stmt_t *stmt, enum pdo_fetch_orientation orientation, zend_long offset) {
    ox_claim_statement(stmt);
    cursor *own = ox_find_entry(cursors_of(stmt));
    if (!own) {
        return ox_pdo_fail(stmt->dbh, stmt, "24000",
                           "A result belongs to the request that executed the statement");
    }
    if (!next_row(stmt, own)) {
        return false;
    }
    php_pdo_stmt_set_column_count(stmt, column_count(own));
    return true;
}

static int next_row_set(pdo_stmt_t *stmt) {
    cursor *own = ox_find_entry(cursors_of(stmt));
    if (!own) {
        return false;
    }
    while (own->rows_left > 0) {
        if (!next_row(stmt, own)) {
            return false;
        }
    }
    if (!item(&own->row_sets, own->row_set + 1)) {
        return false;
    }
    enter_row_set(stmt, own, own->row_set + 1);
    return true;
}

static int describe(pdo_stmt_t *stmt, int index) {
    const zval *column = item(columns_of(ox_find_entry(cursors_of(stmt))), index);
    if (column) {
        stmt->columns[index] =
            (struct pdo_column_data){zend_string_copy(Z_STR_P(item(column, 0))),
                                     Z_LVAL_P(item(column, 2)), Z_LVAL_P(item(column, 3))};
    }
    return column != NULL;
}

static int get_value(pdo_stmt_t *stmt, int index, zval *result, enum pdo_param_type *type) {
    const cursor *own = ox_find_entry(cursors_of(stmt));
    const zval *value = own ? item(&own->row, index) : NULL;
    if (value) {
        ZVAL_COPY(result, value);
    }
    return value != NULL;
}

static int get_column_meta(pdo_stmt_t *stmt, zend_long index, zval *result) {
    const zval *column = item(columns_of(ox_find_entry(cursors_of(stmt))), index);
    if (!column) {
        return FAILURE;
    }
    array_init(result);
    add_assoc_str(result, "native_type", zend_string_copy(Z_STR_P(item(column, 1))));
    add_assoc_long(result, "pdo_type", Z_LVAL_P(item(column, 4)));
    return SUCCESS;
}

static const struct pdo_stmt_methods methods = {
    .dtor = free_statement,
    .executer = execute,
    .fetcher = fetch,
    .describer = describe,
    .get_col = get_value,
    .get_column_meta = get_column_meta,
    .next_rowset = next_row_set,
    .cursor_closer = close_cursor,
};

bool ox_pdo_prepare(pdo_dbh_t *dbh, zend_string *sql, pdo_stmt_t *stmt, zval *options) {
    if (pdo_attr_lval(options, PDO_ATTR_CURSOR, PDO_CURSOR_FWDONLY) != PDO_CURSOR_FWDONLY) {
        return ox_pdo_fail(dbh, NULL, "IM001", "Results can be read only forwards");
    }
    stmt->driver_data = ecalloc(1, sizeof(statement));
    zend_hash_init(cursors_of(stmt), 0, NULL, free_cursor, false);
    ox_hold_bindings(stmt, bindings_of(stmt));
    stmt->methods = &methods;
    stmt->supports_placeholders = PDO_PLACEHOLDER_NAMED | PDO_PLACEHOLDER_POSITIONAL;
    return true;
}

/* After some methods PDO counts a statement as not executed, and hides the other requests' rows. */
static void call_as_own(INTERNAL_FUNCTION_PARAMETERS, zif_handler body) {
    pdo_stmt_t *stmt = Z_PDO_STMT_P(ZEND_THIS);
    bool is_ours = stmt->methods == &methods && stmt->driver_data;
    if (is_ours) {
        ox_claim_statement(stmt);
    }
    bool stays_executed = is_ours && stmt->executed;
    body(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    stmt->executed |= stays_executed;
}

#define EACH_WRAPPED_METHOD(DO)                                                                    \
    DO(execute)                                                                                    \
    DO(closecursor)                                                                                \
    DO(nextrowset)                                                                                 \
    DO(bindvalue)                                                                                  \
    DO(bindparam)                                                                                  \
    DO(bindcolumn)                                                                                 \
    DO(fetch)                                                                                      \
    DO(fetchall)                                                                                   \
    DO(fetchcolumn)                                                                                \
    DO(fetchobject)                                                                                \
    DO(getattribute)                                                                               \
    DO(setattribute)                                                                               \
    DO(getcolumnmeta)                                                                              \
    DO(setfetchmode)                                                                               \
    DO(errorcode)                                                                                  \
    DO(errorinfo)                                                                                  \
    DO(rowcount)                                                                                   \
    DO(debugdumpparams)

#define DEFINE_WRAPPER(name)                                                                       \
    static zif_handler php_##name;                                                                 \
    static ZEND_NAMED_FUNCTION(method_##name) {                                                    \
        call_as_own(INTERNAL_FUNCTION_PARAM_PASSTHRU, php_##name);                                 \
    }
EACH_WRAPPED_METHOD(DEFINE_WRAPPER)

void ox_pdo_statement_startup(void) {
    zend_class_entry *class = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("pdostatement"));
#define WRAP(name) php_##name = ox_replace_function(&class->function_table, #name, method_##name);
    EACH_WRAPPED_METHOD(WRAP)
    ox_bindings_startup();
}
#endif
