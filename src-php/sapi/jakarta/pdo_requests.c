/* An entry's key is the address of its ox_request, which lasts as long as the worker. */
#include "jakarta/pdo.h"

#ifdef OX_HAS_PDO
static ox_request *current(void) {
    return ox ? ox->current : NULL;
}

static uint64_t serial_of(const ox_request *request) {
    return request ? request->serial : 0;
}

void *ox_find_entry(const HashTable *table) {
    ox_entry *entry = zend_hash_index_find_ptr(table, (zend_ulong)current());
    return entry && entry->serial == serial_of(current()) ? entry : NULL;
}

ox_entry ox_current_entry(void) {
    return (ox_entry){current(), serial_of(current())};
}

bool ox_is_current(const ox_entry *entry) {
    return entry->request == current() && entry->serial == serial_of(current());
}

bool ox_is_own_entry(const zval *element) {
    return current() && ox_is_current(Z_PTR_P(element));
}

bool ox_has_ended(const ox_entry *entry) {
    const ox_request *request = entry->request;
    return !request || request->serial != entry->serial ||
           (request != &ox->boot && request->stage != OX_SLOT_IN_FLIGHT);
}

static int drop_if_ended(zval *element) {
    return ox_has_ended(Z_PTR_P(element)) ? ZEND_HASH_APPLY_REMOVE : ZEND_HASH_APPLY_KEEP;
}

void *ox_own_entry(HashTable *table, size_t size) {
    ox_entry *entry = ox_find_entry(table);
    if (!entry) {
        zend_hash_apply(table, drop_if_ended);
        entry = pecalloc(1, size, GC_FLAGS(table) & IS_ARRAY_PERSISTENT);
        *entry = ox_current_entry();
        zend_hash_index_update_ptr(table, (zend_ulong)current(), entry);
    }
    return entry;
}
#endif
