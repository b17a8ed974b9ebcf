<?php

declare(strict_types=1);

namespace App\Catalogue;

use Doctrine\DBAL\DriverManager;
use Doctrine\ORM\EntityManager;
use Doctrine\ORM\ORMSetup;
use Symfony\Component\Cache\Adapter\PhpFilesAdapter;

/** Sets Doctrine up as DoctrineBundle does for production. Debian has no such bundle. */
final class Database
{
    public static function open(string $project): EntityManager
    {
        $cache = new PhpFilesAdapter(directory: "$project/var/doctrine", appendOnly: true);
        $config = ORMSetup::createAttributeMetadataConfiguration([__DIR__], false, "$project/var/proxies", $cache);
        $source = ['driver' => 'pdo_sqlite', 'path' => "$project/catalogue.sqlite"];

        return new EntityManager(DriverManager::getConnection($source, $config), $config);
    }
}
