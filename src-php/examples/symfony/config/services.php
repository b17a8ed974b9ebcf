<?php

declare(strict_types=1);

use App\Guestbook;
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;

return static function (ContainerConfigurator $container): void {
    $container->extension('framework', [
        // Made when the cache is built. A real application keeps one in its environment.
        'secret' => bin2hex(random_bytes(16)),
        'http_method_override' => false,
        'handle_all_throwables' => true,
        'php_errors' => ['log' => true],
        'assets' => true,
        'csrf_protection' => true,
        'form' => true,
        'validation' => ['email_validation_mode' => 'html5'],
        'session' => [
            'handler_id' => 'session.handler.native_file',
            'save_path' => '%kernel.project_dir%/var/sessions',
            'cookie_secure' => 'auto',
            'cookie_samesite' => 'lax',
        ],
    ]);

    $services = $container->services()->defaults()->autowire()->autoconfigure();
    $services->load('App\\Controller\\', '../src/Controller/');
    // worker.php creates these two at boot, so they are public.
    $services->set(Guestbook::class)->args(['%kernel.project_dir%/var/guestbook.sqlite'])->public();
    $services->alias('app.session_handler', 'session.handler')->public();
};
