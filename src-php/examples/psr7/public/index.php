<?php

declare(strict_types=1);

// The worker script. It runs under PHP-FPM too.

use App\Handler;
use Nyholm\Psr7\Factory\Psr17Factory;
use OxPHP\Runtime\Psr7\Runner;

require dirname(__DIR__) . '/autoload.php';

$factory = new Psr17Factory();

(new Runner(new Handler(), requests: $factory, streams: $factory, uploads: $factory))->run();
