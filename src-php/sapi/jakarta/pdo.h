/*
 * The "jakarta" PDO driver. Java's half is dev.oxphp.servlet.database.
 *
 * An object may be shared by requests that overlap, or outlive its own. So it has only a name and
 * an id; Java keeps a connection for each request that uses it, and what C must know of that is in
 * a table by request.
 *
 * An operation's values are fields, of any size, which cross in pieces. A field is its kind and the
 * length of its name as u32, its own length as i64, the name, and its bytes. The PDO's five values
 * are its id, its name, whether it believes itself in a transaction, the settings that the
 * bootstrap made on it, and whether it wants those again.
 *
 * An answer is [SQLSTATE, in a transaction, value, settings], or after a failure [SQLSTATE, in a
 * transaction, message, the driver's code]. Null leaves the transaction or the settings as they
 * are.
 */
#pragma once

#include "jakarta/wire.h"

#if __has_include("ext/pdo/php_pdo_driver.h") && !defined(COMPILE_DL_PDO)
#define OX_HAS_PDO 1
#include "ext/pdo/php_pdo_driver.h"

/* With what the field that has no name holds, and the value of the answer. */
typedef enum {
    OX_SQL_EXEC,     /* SQL; the count */
    OX_SQL_EXECUTE,  /* SQL, then the parameters; [result or 0, first page, row sets] */
    OX_SQL_BEGIN,    /* null */
    OX_SQL_COMMIT,   /* null */
    OX_SQL_LAST_ID,  /* a sequence or null; the id */
    OX_SQL_QUOTE,    /* a text or bytes; the literal */
    OX_SQL_DESCRIBE, /* null; [product, version, driver] */
} ox_sql_operation;

/* Booleans and integers are decimal text. */
typedef enum {
    OX_SQL_NULL,
    OX_SQL_BOOLEAN,
    OX_SQL_INTEGER,
    OX_SQL_TEXT,
    OX_SQL_BINARY
} ox_sql_kind;

typedef struct {
    ox_sql_kind kind;
    const zend_string *name, *bytes; /* NULL is empty */
} ox_sql_field;

/* pdo_requests.c: tables of what each request has of an object. An entry starts with this. */

typedef struct {
    const ox_request *request;
    uint64_t serial;
} ox_entry;

ox_entry ox_current_entry(void);
bool ox_is_current(const ox_entry *entry);
bool ox_has_ended(const ox_entry *entry);
/* The current request's entry, or NULL. */
void *ox_find_entry(const HashTable *table);
/* Makes it, as zeros, if there is none. `table` frees its entries with pefree(). */
void *ox_own_entry(HashTable *table, size_t size);
/* Whether the entry is the current request's, so that Java still has what it stands for. */
bool ox_is_own_entry(const zval *element);

/* pdo_questions.c */

typedef struct {
    int64_t id;
    char *settings;
    size_t settings_length;
    HashTable uses;
    ox_entry holder; /* the request whose SQLSTATE the PDO has */
} ox_pdo;

typedef struct {
    ox_entry entry;
    bool known_to_java;
    bool in_transaction;
    zend_long error_code;
    char *error_message;
    pdo_error_type parked_state;
} ox_pdo_use;

/* Gives the PDO the current request's SQLSTATE. */
void ox_claim_pdo(pdo_dbh_t *dbh);

/* Each of these is false after setting the error of `stmt`, or else of `dbh`, or after a throw. */

bool ox_pdo_fail(pdo_dbh_t *dbh, pdo_stmt_t *stmt, const char *state, const char *message);
bool ox_pdo_ask(pdo_dbh_t *dbh, pdo_stmt_t *stmt, ox_java_question *question, zval *value);
/* May suspend the request. */
bool ox_pdo_perform(pdo_dbh_t *dbh, pdo_stmt_t *stmt, ox_sql_operation operation,
                    const ox_sql_field *fields, size_t count, zval *value);
void ox_pdo_add_integer(ox_java_question *question, int64_t number);

/* pdo_statement.c */

void ox_pdo_statement_startup(void);
void ox_claim_statement(pdo_stmt_t *stmt);
bool ox_pdo_prepare(pdo_dbh_t *dbh, zend_string *sql, pdo_stmt_t *stmt, zval *options);

/* pdo_bindings.c */

typedef struct ox_parked_bindings ox_parked_bindings;

typedef struct {
    ox_entry holder; /* the request whose bindings the statement has; zeros for none */
    ox_parked_bindings *parked;
} ox_bindings;

void ox_bindings_startup(void);
/* Makes those in the statement the current request's. `all` lasts as long as the statement. */
void ox_hold_bindings(pdo_stmt_t *stmt, ox_bindings *all);
/* Puts the current request's into the statement: at first, a copy of the bootstrap's. */
void ox_claim_bindings(pdo_stmt_t *stmt, ox_bindings *all);
void ox_free_bindings(ox_bindings *all);
/* As in PHP's own drivers, so that the next execution doesn't find the stream at its end. */
void ox_bind_in_place_of(pdo_stmt_t *stmt, const ox_bindings *all, const zend_resource *stream,
                         zend_string *bytes);

/* pdo_rows.c */

typedef struct {
    int64_t result; /* Java's id for the pages that follow, or 0 */
    zend_string *page;
    size_t position;
} ox_rows;

/* Makes an array of the next row's values. False as above. */
bool ox_read_row(pdo_stmt_t *stmt, ox_rows *rows, uint32_t count, zval *row);
#endif
