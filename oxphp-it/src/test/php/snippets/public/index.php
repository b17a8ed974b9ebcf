<?php

// Runs the snippet that a test wrote for this request, in worker mode, in traditional mode and
// under PHP-FPM. It names no superglobal, so that a snippet can be the first file that does.

require __DIR__ . '/../bootstrap.php';

$handler = static function () use (&$outer) {
    require SNIPPETS . '/' . basename(getallheaders()['X-Snippet']);
};

if (function_exists('oxphp_is_worker') && oxphp_is_worker()) {
    oxphp_worker($handler);
} else {
    $handler();
}
