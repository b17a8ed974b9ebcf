#pragma once

/* On PHP's main thread, once PHP has started. */
void ox_gather_build_facts(void);
