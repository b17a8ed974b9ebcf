/*
 * Gives each request its own bindings and row count on a statement that several use. PDO keeps them
 * in the statement, so they change places whenever another request than the last one comes to it.
 */
#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
struct ox_parked_bindings {
    ox_entry entry;
    HashTable *parameters, *columns;
    zend_long row_count;
    ox_parked_bindings *next;
};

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

static void change_holder(pdo_stmt_t *stmt, ox_bindings *all) {
    ox_parked_bindings *last = emalloc(sizeof(*last));
    *last = (ox_parked_bindings){all->holder, stmt->bound_params, stmt->bound_columns,
                                 stmt->row_count, all->parked};
    all->parked = last;
    all->holder = ox_current_entry();
    stmt->bound_params = stmt->bound_columns = NULL;
    stmt->row_count = 0;

    ox_parked_bindings **place = find(all, ox_is_current);
    ox_parked_bindings *own = *place;
    const ox_parked_bindings *boot = *find(all, is_bootstraps);
    if (own) {
        stmt->bound_params = own->parameters;
        stmt->bound_columns = own->columns;
        stmt->row_count = own->row_count;
        *place = own->next;
        efree(own);
    } else if (boot) {
        stmt->bound_params = copy_of(boot->parameters);
        stmt->bound_columns = copy_of(boot->columns);
    }
}

void ox_claim_bindings(pdo_stmt_t *stmt, ox_bindings *all) {
    /* A destructor may suspend the request, and a neighbour claim them meanwhile. */
    while (!ox_is_current(&all->holder)) {
        change_holder(stmt, all);
        for (ox_parked_bindings **ended; *(ended = find(all, ox_has_ended));) {
            drop(ended);
        }
    }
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
