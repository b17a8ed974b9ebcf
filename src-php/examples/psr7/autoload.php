<?php

declare(strict_types=1);

// Stands in for Composer's vendor/autoload.php: the libraries here are Debian's packages, each
// with an autoloader that finds the others on the include path.
set_include_path(__DIR__ . '/vendor');

require_once 'Nyholm/Psr7/autoload.php';

spl_autoload_register(static function (string $class): void {
    foreach (['App\\' => '/src/', 'OxPHP\\Runtime\\' => '/runtime/'] as $prefix => $folder) {
        $file = __DIR__ . $folder . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
        if (str_starts_with($class, $prefix) && is_file($file)) {
            require $file;
        }
    }
});
