<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use Closure;
use Illuminate\Database\Connection;
use Illuminate\Database\Events\ConnectionEstablished;
use Illuminate\Foundation\Application;
use PDO;
use WeakMap;

/**
 * Keeps one PDO open for each database connection, and lends it to requests.
 *
 * A request only gets a PDO that was opened with the very configuration that it asks for, so one
 * that switches a connection to its tenant's database leaves that to no other.
 *
 * @internal
 */
final class Connections
{
    /** @var array<string, array{array<mixed>, PDO}> The configuration and the PDO, by slot. */
    private array $idle = [];

    /** @var WeakMap<PDO, array{string, array<mixed>, Closure}> The slot, the configuration and what opened it. */
    private readonly WeakMap $lent;

    /** @var WeakMap<Connection, true> */
    private readonly WeakMap $known;

    public function __construct(private readonly Application $app)
    {
        $this->lent = new WeakMap();
        $this->known = new WeakMap();
        $app->make('events')->listen(ConnectionEstablished::class, $this->established(...));
    }

    /** Rolls back what the request left open, and keeps the PDOs that are still in use. */
    public function takeBack(): void
    {
        foreach ($this->app->resolved('db') ? $this->app->make('db')->getConnections() : [] as $connection) {
            $connection->setPdo($this->keep($connection->getRawPdo()));
            $connection->setReadPdo($this->keep($connection->getRawReadPdo()));
        }
    }

    private function established(ConnectionEstablished $event): void
    {
        $connection = $event->connection;
        // A second time it has reconnected, perhaps with a configuration that it does not report.
        if (isset($this->known[$connection])) {
            return;
        }
        $this->known[$connection] = true;
        $name = $connection->getName();
        $configuration = [$connection->getConfig(), $this->app->make('config')->get("database.connections.$name")];
        $connection->setPdo($this->lender("write $name", $configuration, $connection->getRawPdo()));
        $connection->setReadPdo($this->lender("read $name", $configuration, $connection->getRawReadPdo()));
    }

    /**
     * Laravel connects on first use, by calling a closure. Returns one that prefers the idle PDO.
     *
     * @param array<mixed> $configuration
     */
    private function lender(string $slot, array $configuration, ?object $connect): ?object
    {
        if (!$connect instanceof Closure) {
            return $connect;
        }

        return function () use ($slot, $configuration, $connect): object {
            [$openedWith, $pdo] = $this->idle[$slot] ?? [null, null];
            unset($this->idle[$slot]);
            $pdo = $openedWith === $configuration ? $pdo : $connect();
            $this->lent[$pdo] = [$slot, $configuration, $connect];

            return $pdo;
        };
    }

    /** Returns what the connection should hold from now on. */
    private function keep(?object $pdo): ?object
    {
        if ($pdo instanceof PDO && $pdo->inTransaction()) {
            $pdo->rollBack();
        }
        if (!$pdo instanceof PDO || !isset($this->lent[$pdo])) {
            return $pdo;
        }
        [$slot, $configuration, $connect] = $this->lent[$pdo];
        $this->idle[$slot] = [$configuration, $pdo];

        return $this->lender($slot, $configuration, $connect);
    }
}
