/*
 * A request's cyclic garbage. Left to the collector, it would be freed in another client's request:
 * its destructors would run there, and until then it would keep its locks and transactions.
 */
#include "state/garbage.h"
#include "state/state.h"
#include "zend/objects.h"

#include "php_memory_streams.h"

/* Bits of zend_object.extra_flags that PHP doesn't use: what we found when we first saw it. */
#define ACTS (1U << 16)
#define INERT (1U << 17)

/* The `create_object` of classes whose objects own nothing but memory. Fixed once PHP has started.
 */
static HashTable inert_classes;

/* A digest of all that had more to do than give back memory, when we last looked. */
static __thread uintptr_t known_digest;
static __thread uint64_t changes;
/* Part of the digest, since a new object often gets the address and handle of the last one freed.
 */
static __thread uintptr_t objects_seen;

static zend_ulong key_of(const zend_class_entry *class) {
    return (zend_ulong) class->create_object >> 2;
}

void ox_garbage_startup(void) {
    static const char *const inert[] = {"Core",      "date", "dom",     "hash",
                                        "intl",      "json", "random",  "Reflection",
                                        "SimpleXML", "SPL",  "standard"};
    zend_hash_init(&inert_classes, 0, NULL, NULL, true);
    const zend_class_entry *class;
    ZEND_HASH_FOREACH_PTR(CG(class_table), class) {
        for (size_t i = 0; class->type == ZEND_INTERNAL_CLASS && i < OX_COUNT(inert); i++) {
            if (strcmp(class->info.internal.module->name, inert[i]) == 0) {
                zend_hash_index_add_empty_element(&inert_classes, key_of(class));
            }
        }
    }
    ZEND_HASH_FOREACH_END();
}

static bool object_acts_when_freed(const zend_object *object) {
    /* The test of zend_objects_store_del(); it takes in generators and Fibers. */
    if (object->ce->destructor || object->handlers->dtor_obj != zend_objects_destroy_object) {
        return true;
    }
    return object->ce->create_object && !zend_hash_index_exists(&inert_classes, key_of(object->ce));
}

static bool stream_acts_when_freed(const php_stream *stream) {
    return stream->readfilters.head || stream->writefilters.head ||
           !(php_stream_is(stream, PHP_STREAM_IS_MEMORY) ||
             php_stream_is(stream, PHP_STREAM_IS_TEMP) || strcmp(stream->ops->label, "Input") == 0);
}

static uintptr_t take_digest(void) {
    uintptr_t digest = 0;
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = ox_undestructed(handle);
        if (!object || OBJ_EXTRA_FLAGS(object) & INERT) {
            continue;
        }
        if (OBJ_EXTRA_FLAGS(object) & ACTS || object_acts_when_freed(object)) {
            digest += (uintptr_t)object * handle;
            objects_seen += !(OBJ_EXTRA_FLAGS(object) & ACTS);
            OBJ_EXTRA_FLAGS(object) |= ACTS;
        } else {
            OBJ_EXTRA_FLAGS(object) |= INERT;
        }
    }
    int stream_type = php_file_le_stream();
    zend_resource *resource;
    ZEND_HASH_FOREACH_PTR(&EG(regular_list), resource) {
        if (resource->type == stream_type && stream_acts_when_freed(resource->ptr)) {
            digest += (uintptr_t)resource * resource->handle;
        }
    }
    ZEND_HASH_FOREACH_END();
    return digest + objects_seen;
}

static bool digest_has_changed(void) {
    uintptr_t digest = take_digest();
    bool changed = digest != known_digest;
    known_digest = digest;
    changes += changed;
    return changed;
}

uint64_t ox_destructible_changes(void) {
    return changes;
}

/*
 * A collection walks all that the request touched, the application's container included, so it is
 * too slow for every request. It is only needed once the request has added something that acts when
 * it is freed. That may still be in use now and be garbage later, so the request stays marked.
 */
void ox_collect_leftovers(void) {
    ox->current->has_destructibles |= digest_has_changed();
    zend_gc_status collector;
    zend_gc_get_status(&collector);
    if (collector.num_roots > 0 && ox->current->has_destructibles) {
        gc_collect_cycles();
        digest_has_changed();
    }
}

OX_STEP(release) {
    ox_collect_leftovers();
}

/*
 * The garbage that appears while a request ends, as the other pieces let go of its callbacks. This
 * piece comes twice: after the output, header and session handlers, so that what they held or made
 * is noticed while its destructors still see their request, and after all the others.
 */
const ox_piece ox_leftovers = {.release = release};
