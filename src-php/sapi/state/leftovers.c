/* Cyclic garbage that appears while a request ends, as the other pieces let go of its callbacks. */
#include "faults/faults.h"
#include "state/state.h"

/* What output and session handlers held, while its destructors still see their request. */
OX_STEP(collect_known) {
    if (ox->current->has_destructibles) {
        ox_collect_leftovers();
    }
}

OX_STEP(collect_rest) {
    ox_collect_leftovers();
}

const ox_piece ox_early_leftovers = {.release = collect_known};
const ox_piece ox_late_leftovers = {.release = collect_rest};
