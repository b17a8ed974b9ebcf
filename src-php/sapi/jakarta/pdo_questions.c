#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
#define PIECE_BYTES ((size_t)256 << 10)

static ox_pdo_use *use_of(pdo_dbh_t *dbh) {
    return ox_own_entry(&((ox_pdo *)dbh->driver_data)->uses, sizeof(ox_pdo_use));
}

void ox_claim_pdo(pdo_dbh_t *dbh) {
    ox_pdo *pdo = dbh->driver_data;
    if (ox_is_current(&pdo->holder)) {
        return;
    }
    ox_pdo_use *last = zend_hash_index_find_ptr(&pdo->uses, (zend_ulong)pdo->holder.request);
    if (last && last->entry.serial == pdo->holder.serial) {
        strlcpy(last->parked_state, dbh->error_code, sizeof(pdo_error_type));
    }
    pdo->holder = ox_current_entry();
    const char *own = use_of(dbh)->parked_state;
    strlcpy(dbh->error_code, *own ? own : PDO_ERR_NONE, sizeof(pdo_error_type));
}

/* A neighbour may have used the objects while the request was suspended. */
static void set_state(pdo_dbh_t *dbh, pdo_stmt_t *stmt, const char *state) {
    ox_claim_pdo(dbh);
    if (stmt) {
        ox_claim_statement(stmt);
    }
    strlcpy(stmt ? stmt->error_code : dbh->error_code, state, sizeof(pdo_error_type));
}

bool ox_pdo_fail(pdo_dbh_t *dbh, pdo_stmt_t *stmt, const char *state, const char *message) {
    set_state(dbh, stmt, state);
    ox_pdo_use *use = use_of(dbh);
    free(use->error_message);
    use->error_message = pestrdup(message, true);
    use->error_code = 0;
    return false;
}

void ox_pdo_add_integer(ox_java_question *question, int64_t number) {
    zval value;
    ZVAL_LONG(&value, number);
    ox_java_add(question, &value);
}

static zval *item(const zval *list, zend_ulong index) {
    return zend_hash_index_find(Z_ARRVAL_P(list), index);
}

static void keep_settings(ox_pdo *pdo, const zend_string *settings) {
    free(pdo->settings);
    pdo->settings = zend_strndup(ZSTR_VAL(settings), ZSTR_LEN(settings));
    pdo->settings_length = ZSTR_LEN(settings);
}

static bool take_answer(pdo_dbh_t *dbh, pdo_stmt_t *stmt, const zval *answer, zval *value) {
    if (Z_TYPE_P(item(answer, 1)) != IS_NULL) {
        use_of(dbh)->in_transaction = Z_TYPE_P(item(answer, 1)) == IS_TRUE;
    }
    if (!zend_string_equals_literal(Z_STR_P(item(answer, 0)), PDO_ERR_NONE)) {
        ox_pdo_fail(dbh, stmt, Z_STRVAL_P(item(answer, 0)), Z_STRVAL_P(item(answer, 2)));
        use_of(dbh)->error_code = Z_LVAL_P(item(answer, 3));
        return false;
    }
    if (Z_TYPE_P(item(answer, 3)) == IS_STRING) {
        keep_settings(dbh->driver_data, Z_STR_P(item(answer, 3)));
    }
    /* Moved, so that freeing the answer gives the collector no cause to run. */
    ZVAL_COPY_VALUE(value, item(answer, 2));
    ZVAL_NULL(item(answer, 2));
    return true;
}

bool ox_pdo_ask(pdo_dbh_t *dbh, pdo_stmt_t *stmt, ox_java_question *question, zval *value) {
    zval answer;
    ox_java_status status = ox_java_ask(question, &answer);
    set_state(dbh, stmt, PDO_ERR_NONE);
    bool succeeded = false;
    if (status == OX_JAVA_OK) {
        succeeded = take_answer(dbh, stmt, &answer, value);
    } else if (status == OX_JAVA_EXCEPTION) {
        ox_pdo_fail(dbh, stmt, "HY000", Z_STRVAL_P(item(item(&answer, 0), 1)));
    } else if (status != OX_JAVA_UNWINDING) {
        ox_pdo_fail(dbh, stmt, "HY000", Z_STRVAL(answer));
    }
    zval_ptr_dtor(&answer);
    return succeeded;
}

typedef struct {
    pdo_dbh_t *dbh;
    pdo_stmt_t *stmt;
    smart_str piece;
    int64_t offset;
} upload;

static ox_java_question with_piece(ox_java_topic topic, upload *to) {
    size_t length = smart_str_get_len(&to->piece);
    ox_java_question question = ox_java_begin(topic);
    ox_pdo_add_integer(&question, to->offset);
    ox_java_add_text(&question, length ? ZSTR_VAL(to->piece.s) : "", length);
    smart_str_free(&to->piece);
    to->offset += (int64_t)length;
    return question;
}

static bool put(upload *to, const char *bytes, size_t length) {
    while (length > 0) {
        if (smart_str_get_len(&to->piece) == PIECE_BYTES) {
            ox_java_question question = with_piece(OX_JAVA_SQL_PIECE, to);
            zval none;
            if (!ox_pdo_ask(to->dbh, to->stmt, &question, &none)) {
                return false;
            }
        }
        size_t count = MIN(length, PIECE_BYTES - smart_str_get_len(&to->piece));
        smart_str_appendl(&to->piece, bytes, count);
        bytes += count;
        length -= count;
    }
    return true;
}

static bool put_field(upload *to, const ox_sql_field *field) {
    const zend_string *name = field->name ? field->name : ZSTR_EMPTY_ALLOC();
    const zend_string *bytes = field->bytes ? field->bytes : ZSTR_EMPTY_ALLOC();
    struct {
        uint32_t kind, name_length;
        uint64_t length;
    } header = {field->kind, ZSTR_LEN(name), ZSTR_LEN(bytes)};
    return put(to, (const char *)&header, sizeof(header)) &&
           put(to, ZSTR_VAL(name), ZSTR_LEN(name)) && put(to, ZSTR_VAL(bytes), ZSTR_LEN(bytes));
}

static bool is_bootstrap(void) {
    return ox && ox->current == &ox->boot && (ox->worker_mode || ox->runs_tasks);
}

bool ox_pdo_perform(pdo_dbh_t *dbh, pdo_stmt_t *stmt, ox_sql_operation operation,
                    const ox_sql_field *fields, size_t count, zval *value) {
    upload to = {.dbh = dbh, .stmt = stmt};
    for (size_t i = 0; i < count; i++) {
        if (!put_field(&to, &fields[i])) {
            return false;
        }
    }
    const ox_pdo *pdo = dbh->driver_data;
    ox_pdo_use *use = use_of(dbh);
    use->known_to_java = true;
    ox_java_question question = with_piece(OX_JAVA_SQL, &to);
    ox_pdo_add_integer(&question, operation);
    ox_pdo_add_integer(&question, pdo->id);
    ox_java_add_text(&question, dbh->data_source, dbh->data_source_len);
    ox_pdo_add_integer(&question, use->in_transaction);
    ox_java_add_text(&question, pdo->settings ? pdo->settings : "", pdo->settings_length);
    ox_pdo_add_integer(&question, is_bootstrap());
    return ox_pdo_ask(dbh, stmt, &question, value);
}
#endif
