<?php

declare(strict_types=1);

use App\Catalogue\Database;
use Doctrine\ORM\EntityManager;
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;

return static function (ContainerConfigurator $container): void {
    $container->services()->set(EntityManager::class)
        ->factory([Database::class, 'open'])
        ->args(['%kernel.project_dir%'])
        ->tag('kernel.reset', ['method' => 'clear']);
};
