/* The choice of use_soap_error_handler(). request/faults/soap.c sees to what lasts for one call. */
#include "state/state.h"
#include "zend/layouts.h"
#include "zend/symbols.h"
#include "zend/wrappers.h"

static void reveal_globals(void) {
    ox_reveal_globals("soap", "soap.wsdl_cache_ttl");
}

static void startup(void) {
    ox_after_extensions_start(reveal_globals);
}

OX_STEP(begin) {
    ((ox_soap_globals *)globals)->handles_errors = *(const bool *)boot;
}

OX_STEP(swap) {
    OX_SWAP(((ox_soap_globals *)globals)->handles_errors, *(bool *)own);
}

OX_STEP(end) {
    ((ox_soap_globals *)globals)->handles_errors = false;
}

const ox_piece ox_soap = {.extension = "soap",
                          .size = sizeof(bool),
                          .startup = startup,
                          .begin = begin,
                          .suspend = swap,
                          .resume = swap,
                          .end = end};
