<?php

declare(strict_types=1);

use App\Guestbook;
use App\Language;
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;
use Symfony\Component\Security\Core\User\InMemoryUser;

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
        'translator' => ['default_path' => '%kernel.project_dir%/translations'],
        'enabled_locales' => ['en', 'de', 'fr'],
        'validation' => ['email_validation_mode' => 'html5'],
        'session' => [
            'handler_id' => 'session.handler.native_file',
            'save_path' => '%kernel.project_dir%/var/sessions',
            'cookie_secure' => 'auto',
            'cookie_samesite' => 'lax',
        ],
    ]);

    $hash = password_hash('secret', PASSWORD_BCRYPT, ['cost' => 10]);
    $container->extension('security', [
        'password_hashers' => [InMemoryUser::class => 'bcrypt'],
        'providers' => [
            'users' => ['memory' => ['users' => ['ann' => ['password' => $hash], 'bob' => ['password' => $hash]]]],
        ],
        'firewalls' => [
            'api' => ['pattern' => '^/api/', 'security' => false],
            'main' => [
                'lazy' => true,
                'form_login' => [
                    'login_path' => 'login',
                    'check_path' => 'login',
                    'default_target_path' => 'account',
                    'username_parameter' => 'name',
                    'password_parameter' => 'password',
                    'csrf_parameter' => '_token',
                    'enable_csrf' => true,
                ],
                'logout' => ['path' => 'logout', 'csrf_parameter' => '_token', 'enable_csrf' => true],
            ],
        ],
        'access_control' => [['path' => '^/account', 'roles' => 'IS_AUTHENTICATED']],
    ]);

    $services = $container->services()->defaults()->autowire()->autoconfigure();
    $services->load('App\\Controller\\', '../src/Controller/');
    $services->set(Language::class);
    // worker.php creates these two at boot, so they are public.
    $services->set(Guestbook::class)->args(['%kernel.project_dir%/var/guestbook.sqlite'])->public();
    $services->alias('app.session_handler', 'session.handler')->public();
};
