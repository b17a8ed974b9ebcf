<?php

declare(strict_types=1);

// All that a Laravel application needs for worker mode.

require __DIR__ . '/autoload.php';

(new OxPHP\Runtime\Laravel\Runner(require __DIR__ . '/bootstrap/app.php'))->run();
