<?php

// The services that DoctrineBundle and MonologBundle would define, under the same names and tags,
// and Twig's settings.

namespace App\Shop;

use Doctrine\DBAL\{Connection, DriverManager};
use Doctrine\ORM\EntityManager;
use Monolog\Handler\{BufferHandler, StreamHandler};
use Monolog\Logger;
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;
use Twig\Extension\SandboxExtension;
use Twig\Sandbox\SecurityPolicy;

use function Symfony\Component\DependencyInjection\Loader\Configurator\service;

return static function (ContainerConfigurator $container): void {
    $services = $container->services();
    $services->set('connection', Connection::class)->public()
        ->factory([DriverManager::class, 'getConnection'])->args([['driver' => 'pdo_sqlite', 'memory' => true]]);
    $services->set('manager', EntityManager::class)->public()
        ->factory([Registry::class, 'createManager'])->args([service('connection')]);
    $services->set('doctrine', Registry::class)->public()
        ->args([service('service_container')])->tag('kernel.reset', ['method' => 'reset']);

    $file = '%kernel.project_dir%/var/shop.log';
    $services->set('monolog.handler.file', StreamHandler::class)->args([$file]);
    $services->set('monolog.handler.main', BufferHandler::class)
        ->args([service('monolog.handler.file')])->tag('kernel.reset', ['method' => 'reset']);
    $services->set('monolog.logger', Logger::class)->args(['app', [service('monolog.handler.main')]]);

    // Two users, or the container would make the logger as a part of the one.
    foreach (['shop', 'second_shop'] as $id) {
        $services->set($id, Controller::class)->public()->args([service('manager'), service('monolog.logger'), $file]);
    }

    $container->parameters()->set('env(ZONE_FILE)', '%kernel.project_dir%/var/zone');
    $container->extension('twig', [
        'date' => ['format' => 'Y', 'timezone' => '%env(default::file:ZONE_FILE)%'],
        'number_format' => ['decimals' => 2],
    ]);
    $services->set('policy', SecurityPolicy::class);
    $services->set(SandboxExtension::class)->args([service('policy')])->tag('twig.extension');
    $services->set('core', Core::class)->public()
        ->args([service('service_container'), service('twig'), service('security.token_storage')]);
    $services->set('pages', Pages::class)->public()->args([service('twig'), '%kernel.project_dir%']);
};
