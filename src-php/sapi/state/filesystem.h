#pragma once

void ox_filesystem_hooks(void);
