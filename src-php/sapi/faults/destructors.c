/* Which destructors run, and in whose request. */
#include "faults/faults.h"

#include "zend_bitset.h"

/* The objects, by handle, that still had their destructor when destructors were turned off. */
static __thread zend_bitset spared;
static __thread uint32_t spared_words;

/* A digest of the objects that had a destructor to come when we last looked. */
static __thread uintptr_t known_objects;

static zend_object *undestructed(uint32_t handle) {
    zend_object *object = EG(objects_store).object_buckets[handle];
    return IS_OBJ_VALID(object) && !(OBJ_FLAGS(object) & IS_OBJ_DESTRUCTOR_CALLED) ? object : NULL;
}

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
        zend_object *object = undestructed(handle);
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

static uintptr_t digest_of_destructible_objects(void) {
    uintptr_t digest = 0;
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = undestructed(handle);
        /* The test of zend_objects_store_del(); it takes in generators and Fibers. */
        if (object &&
            (object->ce->destructor || object->handlers->dtor_obj != zend_objects_destroy_object)) {
            digest += (uintptr_t)object * handle;
        }
    }
    return digest;
}

/*
 * A collection walks all that the request touched, the application's container included, so it is
 * too slow for every request. It is only needed if the request added an object with a destructor.
 */
void ox_collect_leftovers(void) {
    zend_gc_status collector;
    zend_gc_get_status(&collector);
    if (collector.num_roots > 0 && digest_of_destructible_objects() != known_objects) {
        gc_collect_cycles();
        known_objects = digest_of_destructible_objects();
    }
}
