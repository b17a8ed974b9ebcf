<?php

declare(strict_types=1);

namespace App;

use PDO;

/** The entries, in SQLite. A worker keeps one connection for its whole life. */
final class Guestbook
{
    private readonly PDO $database;

    public function __construct(string $file)
    {
        $this->database = new PDO("sqlite:$file", options: [PDO::ATTR_DEFAULT_FETCH_MODE => PDO::FETCH_ASSOC]);
        $this->database->exec(
            'CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, name TEXT NOT NULL, message TEXT NOT NULL)'
        );
    }

    public function add(string $name, string $message): void
    {
        $this->database->prepare('INSERT INTO entry (name, message) VALUES (?, ?)')->execute([$name, $message]);
    }

    /** @return list<array{id: int, name: string, message: string}> */
    public function latest(): array
    {
        return $this->database->query('SELECT * FROM entry ORDER BY id DESC LIMIT 20')->fetchAll();
    }
}
