<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Doctrine;

use Doctrine\DBAL\Platforms\PostgreSQLPlatform;
use Doctrine\DBAL\Schema\ForeignKeyConstraint;

/** DBAL has no platform for H2, whose SQL is near to PostgreSQL's. Its catalogue is not, so DBAL can't read that. */
final class H2Platform extends PostgreSQLPlatform
{
    /**
     * H2's TEXT can't be compared or indexed.
     *
     * @param array<string, mixed> $column
     */
    public function getClobTypeDeclarationSQL(array $column): string
    {
        return 'VARCHAR';
    }

    /**
     * H2's JSON would take a bound text for a JSON string.
     *
     * @param array<string, mixed> $column
     */
    public function getJsonTypeDeclarationSQL(array $column): string
    {
        return 'VARCHAR';
    }

    public function getCurrentDatabaseExpression(): string
    {
        return 'CURRENT_CATALOG';
    }

    /** H2 reads an offset only with its colon. */
    public function getDateTimeTzFormatString(): string
    {
        return 'Y-m-d H:i:sP';
    }

    public function getAdvancedForeignKeyOptionsSQL(ForeignKeyConstraint $foreignKey): string
    {
        $options = parent::getAdvancedForeignKeyOptionsSQL($foreignKey);

        return str_replace(' NOT DEFERRABLE INITIALLY IMMEDIATE', '', $options);
    }
}
