/* gd's fonts, which the next client may replace at the same path. */
#include "process/process.h"
#include "state/state.h"

OX_STEP(forget) {
    ox_forget_fonts();
}

const ox_piece ox_fonts = {.suspend = forget, .end = forget};
