<?php

declare(strict_types=1);

// The front controller for PHP-FPM and for traditional mode. Worker mode runs ../worker.php.

use Illuminate\Contracts\Http\Kernel;
use Illuminate\Http\Request;

require dirname(__DIR__) . '/autoload.php';

$kernel = (require dirname(__DIR__) . '/bootstrap/app.php')->make(Kernel::class);
$request = Request::capture();
$kernel->terminate($request, $kernel->handle($request)->send());
