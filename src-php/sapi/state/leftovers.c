/*
 * Cyclic garbage that appears while a request ends, as the other pieces let go of its callbacks.
 * The piece comes twice: after the output, header and session handlers, so that what they held or
 * made is noticed while its destructors still see their request, and after all the others.
 */
#include "faults/faults.h"
#include "state/state.h"

OX_STEP(release) {
    ox_collect_leftovers();
}

const ox_piece ox_leftovers = {.release = release};
