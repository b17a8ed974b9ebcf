/* Which destructors run, and in whose request. */
#include "faults/faults.h"

#include "zend_bitset.h"

/* A bit of zend_object.extra_flags that PHP doesn't use: we have looked at this object. */
#define SEEN (1U << 16)

/* The objects, by handle, that still had their destructor when destructors were turned off. */
static __thread zend_bitset spared;
static __thread uint32_t spared_words;

/* A digest of what had a destructor to come when we last looked. */
static __thread uintptr_t known_destructibles;
static __thread uint64_t changes;
/* Part of the digest, since a new object often gets the address and handle of the last one freed.
 */
static __thread uintptr_t objects_seen;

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

/* Closing one of these writes to whoever is the client then, or runs PHP code. */
static bool closes_audibly(const php_stream *stream) {
    return stream->writefilters.head || php_stream_is(stream, PHP_STREAM_IS_USERSPACE) ||
           strcmp(stream->ops->label, "Output") == 0;
}

static uintptr_t digest_of_destructibles(void) {
    uintptr_t digest = 0;
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = undestructed(handle);
        /* The test of zend_objects_store_del(); it takes in generators and Fibers. */
        if (object &&
            (object->ce->destructor || object->handlers->dtor_obj != zend_objects_destroy_object)) {
            digest += (uintptr_t)object * handle;
            objects_seen += !(OBJ_EXTRA_FLAGS(object) & SEEN);
            OBJ_EXTRA_FLAGS(object) |= SEEN;
        }
    }
    int stream_type = php_file_le_stream();
    zend_resource *resource;
    ZEND_HASH_FOREACH_PTR(&EG(regular_list), resource) {
        if (resource->type == stream_type && closes_audibly(resource->ptr)) {
            digest += (uintptr_t)resource * resource->handle;
        }
    }
    ZEND_HASH_FOREACH_END();
    return digest + objects_seen;
}

static bool destructibles_have_changed(void) {
    uintptr_t digest = digest_of_destructibles();
    bool changed = digest != known_destructibles;
    known_destructibles = digest;
    changes += changed;
    return changed;
}

uint64_t ox_destructible_changes(void) {
    return changes;
}

/*
 * A collection walks all that the request touched, the application's container included, so it is
 * too slow for every request. It is only needed once the request has added something with a
 * destructor. That may still be in use now and be garbage later, so the request stays marked.
 */
void ox_collect_leftovers(void) {
    ox->current->has_destructibles |= destructibles_have_changed();
    zend_gc_status collector;
    zend_gc_get_status(&collector);
    if (collector.num_roots > 0 && ox->current->has_destructibles) {
        gc_collect_cycles();
        destructibles_have_changed();
    }
}
