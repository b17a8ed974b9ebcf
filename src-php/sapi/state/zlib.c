/* Compressed output: the coding that this client accepts, and the stream half-way through it. */
#include "state/state.h"
#include "symbols.h"

/* zend_zlib_globals, whose header isn't installed. */
typedef struct {
    zend_long output_compression;
    zend_long output_compression_level;
    char *output_handler;
    void *stream;
    zend_long output_compression_default;
    bool handler_registered;
    int coding;
} zlib;

OX_STEP(swap) {
    zlib *thread = globals;
    zlib *state = own;
    OX_SWAP(thread->output_compression, state->output_compression);
    OX_SWAP(thread->stream, state->stream);
    OX_SWAP(thread->handler_registered, state->handler_registered);
    OX_SWAP(thread->coding, state->coding);
}

OX_STEP(begin) {
    zend_module_entry *extension = ox_extension("zlib");
    ((zlib *)globals)->handler_registered = false;
    extension->request_startup_func(extension->type, extension->module_number);
}

OX_STEP(end) {
    zend_module_entry *extension = ox_extension("zlib");
    extension->request_shutdown_func(extension->type, extension->module_number);
}

const ox_piece ox_zlib = {.extension = "zlib",
                          .globals_size = sizeof(zlib),
                          .size = sizeof(zlib),
                          .begin = begin,
                          .suspend = swap,
                          .resume = swap,
                          .end = end};
