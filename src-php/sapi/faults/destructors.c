/* Turning destructors off for the rest of a request, and on again for the objects that outlive it.
 */
#include "faults/faults.h"

#include "zend_bitset.h"

/* The objects, by handle, that still had their destructor when destructors were turned off. */
static __thread zend_bitset spared;
static __thread uint32_t spared_words;

bool ox_destructors_are_off(void) {
    return spared != NULL;
}

void ox_destructors_off(void) {
    uint32_t words = zend_bitset_len(EG(objects_store).top);
    if (words > spared_words) {
        spared = safe_perealloc(spared, words, ZEND_BITSET_ELM_SIZE, 0, true);
        zend_bitset_clear(spared + spared_words, words - spared_words);
        spared_words = words;
    }
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = ox_undestructed(handle);
        if (object) {
            zend_bitset_incl(spared, handle);
            GC_ADD_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED);
        }
    }
}

void ox_destructors_on(void) {
    if (!spared) {
        return;
    }
    gc_collect_cycles();
    uint32_t handle;
    ZEND_BITSET_FOREACH(spared, spared_words, handle) {
        zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object)) {
            GC_DEL_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED);
        }
    }
    ZEND_BITSET_FOREACH_END();
    ox_faults_free();
}

void ox_faults_free(void) {
    free(spared);
    spared = NULL;
    spared_words = 0;
}
