<?php

declare(strict_types=1);

// An ordinary Symfony front controller. It is the worker script, and it runs under PHP-FPM too.

use App\Kernel;

require_once dirname(__DIR__) . '/autoload_runtime.php';

return static fn (array $context): Kernel => new Kernel($context['APP_ENV'], (bool) $context['APP_DEBUG']);
