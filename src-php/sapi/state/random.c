/* The generators behind mt_rand(), shuffle() and lcg_value(). Each request seeds its own. */
#include "state/state.h"

#include "ext/random/php_random.h"

typedef struct {
    bool twister_seeded;
    bool lcg_seeded;
    int32_t lcg[2];
    php_random_status_state_mt19937 twister;
} generators;

OX_STEP(swap) {
    generators *state = own;
    if (RANDOM_G(mt19937_seeded) || state->twister_seeded) {
        OX_SWAP(RANDOM_G(mt19937), state->twister);
    }
    OX_SWAP(RANDOM_G(mt19937_seeded), state->twister_seeded);
    OX_SWAP(RANDOM_G(combined_lcg_seeded), state->lcg_seeded);
    OX_SWAP(RANDOM_G(combined_lcg)[0], state->lcg[0]);
    OX_SWAP(RANDOM_G(combined_lcg)[1], state->lcg[1]);
}

OX_STEP(end) {
    RANDOM_G(mt19937_seeded) = RANDOM_G(combined_lcg_seeded) = false;
}

const ox_piece ox_random = {
    .size = sizeof(generators), .suspend = swap, .resume = swap, .end = end};
