/*
 * Gives each request its own bindings, row count and SQLSTATE on a statement that several use. PDO
 * keeps them in the statement, so they change places whenever another request than the last one
 * comes to it. A request's end releases what it has bound.
 */
#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
#include "request/pieces.h"
#include "state/garbage.h"

#include "zend_weakrefs.h"

struct ox_parked_bindings {
    ox_entry entry;
    HashTable *parameters, *columns;
    zend_long row_count;
    pdo_error_type state;
    ox_parked_bindings *next;
};

typedef struct {
    zend_array
        *statements; /* the ox_bindings of each that the request has used, until it is freed */
    bool has_released;
} visits;

static const ox_piece piece;

static HashTable *copy_of(HashTable *table) {
    if (!table) {
        return NULL;
    }
    HashTable *copy;
    ALLOC_HASHTABLE(copy);
    zend_hash_init(copy, zend_hash_num_elements(table), NULL, table->pDestructor, false);
    zend_ulong index;
    zend_string *key;
    struct pdo_bound_param_data *binding;
    ZEND_HASH_FOREACH_KEY_PTR(table, index, key, binding) {
        struct pdo_bound_param_data *own =
            key ? zend_hash_add_new_mem(copy, key, binding, sizeof(*binding))
                : zend_hash_index_add_mem(copy, index, binding, sizeof(*binding));
        if (own->name) {
            zend_string_addref(own->name);
        }
        Z_TRY_ADDREF(own->parameter);
        Z_TRY_ADDREF(own->driver_params);
    }
    ZEND_HASH_FOREACH_END();
    return copy;
}

static void free_table(HashTable *table) {
    if (table) {
        zend_hash_destroy(table);
        FREE_HASHTABLE(table);
    }
}

/* It leaves the list first, since a bound object's destructor may use the statement. */
static void drop(ox_parked_bindings **place) {
    ox_parked_bindings gone = **place;
    efree(*place);
    *place = gone.next;
    free_table(gone.parameters);
    free_table(gone.columns);
}

/* The place of the first that matches, or that of the list's end. */
static ox_parked_bindings **find(ox_bindings *all, bool (*matches)(const ox_entry *)) {
    ox_parked_bindings **place = &all->parked;
    while (*place && !matches(&(*place)->entry)) {
        place = &(*place)->next;
    }
    return place;
}

static bool is_bootstraps(const ox_entry *entry) {
    return ox && entry->request == &ox->boot && !ox_has_ended(entry);
}

void ox_hold_bindings(pdo_stmt_t *stmt, ox_bindings *all) {
    all->holder = ox_current_entry();
    if (ox_looped_request()) {
        visits *made = ox_storage_of(&piece);
        if (!made->statements) {
            made->statements = zend_new_array(0);
        }
        zend_weakrefs_hash_add_ptr(made->statements, &stmt->std, all);
    }
}

/* Leaves the statement with no holder. */
static void park(pdo_stmt_t *stmt, ox_bindings *all) {
    ox_parked_bindings *last = emalloc(sizeof(*last));
    *last = (ox_parked_bindings){.entry = all->holder,
                                 .parameters = stmt->bound_params,
                                 .columns = stmt->bound_columns,
                                 .row_count = stmt->row_count,
                                 .next = all->parked};
    strlcpy(last->state, stmt->error_code, sizeof(pdo_error_type));
    all->parked = last;
    all->holder = (ox_entry){0};
    stmt->bound_params = stmt->bound_columns = NULL;
    stmt->row_count = 0;
    strlcpy(stmt->error_code, PDO_ERR_NONE, sizeof(pdo_error_type));
}

void ox_claim_bindings(pdo_stmt_t *stmt, ox_bindings *all) {
    if (ox_is_current(&all->holder)) {
        return;
    }
    if (all->holder.request) {
        park(stmt, all);
    }
    ox_hold_bindings(stmt, all);
    ox_parked_bindings **place = find(all, ox_is_current);
    ox_parked_bindings *own = *place;
    const ox_parked_bindings *boot = *find(all, is_bootstraps);
    if (own) {
        stmt->bound_params = own->parameters;
        stmt->bound_columns = own->columns;
        stmt->row_count = own->row_count;
        strlcpy(stmt->error_code, own->state, sizeof(pdo_error_type));
        *place = own->next;
        efree(own);
    } else if (boot) {
        stmt->bound_params = copy_of(boot->parameters);
        stmt->bound_columns = copy_of(boot->columns);
    }
}

static void release_own(zend_object *statement, ox_bindings *all) {
    if (GC_FLAGS(statement) & IS_OBJ_FREE_CALLED) {
        return; /* a destructor of its bindings has suspended, or has never returned */
    }
    GC_ADDREF(statement);
    if (ox_is_current(&all->holder)) {
        park(php_pdo_stmt_fetch_object(statement), all);
    }
    ox_parked_bindings **place = find(all, ox_is_current);
    if (*place) {
        drop(place);
    }
    OBJ_RELEASE(statement);
}

/* The table's next entry goes. A destructor may add or remove others. */
static void *take_next(zend_array *statements, zend_object **statement) {
    zend_string *no_name;
    zend_ulong key;
    void *all = zend_hash_get_current_data_ptr(statements);
    if (all) {
        zend_hash_get_current_key(statements, &no_name, &key);
        *statement = zend_weakref_key_to_object(key);
        zend_weakrefs_hash_del(statements, *statement);
    }
    return all;
}

OX_STEP(release) {
    visits *made = own;
    zend_object *statement;
    ox_bindings *all;
    uint32_t left = made->statements ? zend_hash_num_elements(made->statements) : 0;
    for (; left > 0 && (all = take_next(made->statements, &statement)); left--) {
        made->has_released = true;
        release_own(statement, all);
    }
    /* This piece is the last, so no other would notice what the destructors have left. */
    if (made->has_released && !EG(exception)) {
        made->has_released = false;
        ox_collect_leftovers();
    }
}

OX_STEP(end) {
    visits *made = own;
    if (made->statements) {
        for (zend_object *statement; take_next(made->statements, &statement);) {
        }
        zend_array_destroy(made->statements);
    }
    *made = (visits){0};
}

static const ox_piece piece = {.size = sizeof(visits), .release = release, .end = end};

void ox_bindings_startup(void) {
    ox_add_piece(&piece);
}

void ox_free_bindings(ox_bindings *all) {
    while (all->parked) {
        drop(&all->parked);
    }
}

static void replace_in(HashTable *parameters, const zend_resource *stream, zend_string *bytes) {
    if (!parameters) {
        return;
    }
    struct pdo_bound_param_data *parameter;
    ZEND_HASH_FOREACH_PTR(parameters, parameter) {
        zval *value = &parameter->parameter;
        if (Z_TYPE_P(value) == IS_RESOURCE && Z_RES_P(value) == stream) {
            zval_ptr_dtor(value); /* the caller has a reference too */
            ZVAL_STR_COPY(value, bytes);
        }
    }
    ZEND_HASH_FOREACH_END();
}

void ox_bind_in_place_of(pdo_stmt_t *stmt, const ox_bindings *all, const zend_resource *stream,
                         zend_string *bytes) {
    replace_in(stmt->bound_params, stream, bytes);
    for (const ox_parked_bindings *other = all->parked; other; other = other->next) {
        replace_in(other->parameters, stream, bytes);
    }
}
#endif
