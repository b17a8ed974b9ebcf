#pragma once

/* While PHP starts: after Zend has, and before it loads the extensions that php.ini names. */
void ox_accept_built_in_extensions(void);
