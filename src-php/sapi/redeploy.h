#pragma once

/* Inside a PHP request, before its script runs. Costs nothing unless a deployment has begun. */
void ox_forget_replaced_scripts(void);
