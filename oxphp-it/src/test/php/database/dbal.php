<?php

use Doctrine\DBAL\DriverManager;
use Doctrine\DBAL\Exception\UniqueConstraintViolationException;
use Doctrine\DBAL\Schema\Schema;
use Doctrine\DBAL\Types\Type;

function useDbal(string $driver, string $source): void
{
    $db = DriverManager::getConnection(['driverClass' => $driver, 'dbname' => "java:/jdbc/$source"]);
    $row = [
        'author' => ['integer', 1],
        'title' => ['string', "Ї'?:x"],
        'body' => ['text', str_repeat('long ', 5000)],
        'price' => ['decimal', '12.50'],
        'weight' => ['float', 0.25],
        'sold' => ['boolean', false],
        'tags' => ['json', ['a' => [1, 2]]],
        'isbn' => ['guid', '0f8fad5b-d9cb-469f-a165-70867728950e'],
        'printed' => ['datetime_immutable', new DateTimeImmutable('2024-02-29 23:59:58')],
        'listed' => ['datetimetz_immutable', new DateTimeImmutable('2024-03-01 01:02:03 +02:00')],
        'cover' => ['blob', "\x00\xff\x80"],
    ];
    $schema = new Schema();
    $authors = $schema->createTable('author');
    $authors->addColumn('id', 'integer', ['autoincrement' => true]);
    $authors->addColumn('name', 'string', ['length' => 50]);
    $authors->setPrimaryKey(['id']);
    $authors->addUniqueIndex(['name']);
    $books = $schema->createTable('book');
    foreach ($row as $name => [$type]) {
        $books->addColumn($name, $type, $type === 'decimal' ? ['precision' => 8, 'scale' => 2] : []);
    }
    $books->addForeignKeyConstraint('author', ['author'], ['id'], ['onDelete' => 'CASCADE']);
    $db->createSchemaManager()->createSchemaObjects($schema);

    tx(fn () => $db->transactional(function () use ($db, $row) {
        $db->insert('author', ['name' => 'first']);
        show('id', $db->lastInsertId());
        $db->insert('book', array_map(fn ($each) => $each[1], $row), array_column($row, 0));
    }));
    try {
        $db->transactional(function () use ($db) {
            $db->insert('author', ['name' => 'second']);
            $db->insert('author', ['name' => 'first']);
        });
    } catch (UniqueConstraintViolationException) {
        show('authors', $db->fetchFirstColumn('select name from author'));
    }

    $read = $db->createQueryBuilder()->select('b.*')->from('book', 'b')->join('b', 'author', 'a', 'a.id = b.author')
        ->where('a.name = :name')->setParameter('name', 'first')->setMaxResults(1)->fetchAssociative();
    $changed = [];
    foreach ($row as $name => [$type, $written]) {
        $value = Type::getType($type)->convertToPHPValue($read[$name], $db->getDatabasePlatform());
        $value = is_resource($value) ? stream_get_contents($value) : $value;
        if (is_object($value) ? $value != $written : $value !== $written) {
            $changed[$name] = $read[$name];
        }
    }
    show('changed', $changed);
    show('named', $db->getDatabase() !== null);
}
