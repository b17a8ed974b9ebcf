<?php

/**
 * What the oxphp extension offers to PHP code. The extension's signatures are generated from this
 * file; IDEs and analysers can read it too. It is never loaded at run time.
 *
 * @generate-class-entries
 */

declare(strict_types=1);

namespace {
    /**
     * Calls the handler, with no arguments, once for each request.
     *
     * Returns true when this worker ends. Outside worker mode it warns and returns false.
     */
    function oxphp_worker(callable $handler): bool
    {
    }

    function oxphp_is_worker(): bool
    {
    }

    /** This worker's slot in the pool, from 0. A replacement reuses it. */
    function oxphp_worker_id(): int
    {
    }

    /** The value of the response's X-Request-ID header; empty outside a request. */
    function oxphp_request_id(): string
    {
    }

    /**
     * Has the keys version, worker_id, request_time, worker_mode and runtime_hooks.
     *
     * @return array<string, mixed>
     */
    function oxphp_server_info(): array
    {
    }

    /** Completes the response and goes on running. False if it was complete already. */
    function oxphp_finish_request(): bool
    {
    }

    /** @alias oxphp_finish_request */
    function fastcgi_finish_request(): bool
    {
    }

    /** With 103, sends the `Link` headers so far as Early Hints. From 200, ends the headers. */
    function headers_send(int $status = 200): int
    {
    }

    /** Sends all output so far to the client. False once the response is complete. */
    function oxphp_stream_flush(): bool
    {
    }

    function oxphp_is_streaming(): bool
    {
    }

    /** Suspends the request, so that its worker can serve others; blocks where it can't. */
    function oxphp_sleep(float $seconds): void
    {
    }

    /** As oxphp_sleep(), in microseconds. */
    function oxphp_usleep(int $microseconds): void
    {
    }

    /**
     * Runs the closure on the async pool, and returns the id of a promise for its result.
     *
     * Arguments, captured variables and the result are copied: null, scalars and arrays of them.
     */
    function oxphp_async(Closure $c, mixed ...$args): int
    {
    }

    /** Returns the task's result. A timeout, in seconds, cancels the task; 0 is none. */
    function oxphp_async_await(int $promise_id, float $timeout = 0.0): mixed
    {
    }

    /**
     * Awaits each promise in turn, with a timeout for each. If it throws, the rest are cancelled.
     *
     * @param int[] $promise_ids
     * @return array<int, mixed>
     */
    function oxphp_async_await_all(array $promise_ids, float $timeout = 0.0): array
    {
    }

    /**
     * Returns the id and value of the first promise to settle, or throws its failure.
     *
     * @param int[] $promise_ids
     * @return array<string, mixed>
     */
    function oxphp_async_await_race(array $promise_ids, float $timeout = 0.0): array
    {
    }

    /**
     * Returns the id and value of the first promise to succeed.
     *
     * @param int[] $promise_ids
     * @return array<string, mixed>
     */
    function oxphp_async_await_any(array $promise_ids, float $timeout = 0.0): array
    {
    }

    /** @return array<string, string> */
    function getallheaders(): array
    {
    }

    /**
     * @alias getallheaders
     * @return array<string, string>
     */
    function apache_request_headers(): array
    {
    }
}

namespace OxPHP\Async {
    /** A task could not be dispatched or awaited, or it failed. */
    class AsyncException extends \Exception
    {
    }

    /** An await's timeout passed. */
    class TimeoutException extends AsyncException
    {
        /** @var array<int, AsyncException> */
        private array $partialErrors = [];

        /** @var array<int, int> */
        private array $cancelledPromiseIds = [];

        /**
         * The failures so far, by promise id.
         *
         * @return array<int, AsyncException>
         */
        public function getPartialErrors(): array
        {
        }

        /** @return array<int, int> */
        public function getCancelledPromiseIds(): array
        {
        }
    }

    /** Every promise of oxphp_async_await_any() failed. */
    class AggregateAsyncException extends AsyncException
    {
        /** @var array<int, AsyncException> */
        private array $errorMap = [];

        /**
         * The failures, in the order in which the promises were given.
         *
         * @return array<int, AsyncException>
         */
        public function getErrors(): array
        {
        }

        /**
         * The failures by promise id.
         *
         * @return array<int, AsyncException>
         */
        public function getErrorMap(): array
        {
        }

        /** @return array<int, int> */
        public function getPromiseIds(): array
        {
        }
    }
}

namespace OxPHP\Server {
    /**
     * The worker that runs this code.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Worker
    {
        private function __construct()
        {
        }

        public static function current(): Worker
        {
        }

        public static function isWorkerMode(): bool
        {
        }

        /**
         * Calls the handler, with no arguments, once for each request, until this worker ends.
         *
         * Throws InvalidServeContextException when nested, or outside worker mode.
         */
        public function serve(callable $handler): void
        {
        }

        /** This worker's slot in the pool, from 0. A replacement reuses it. */
        public function id(): int
        {
        }

        /** The Unix time at which this worker started. */
        public function startTime(): float
        {
        }

        /** How many requests this worker has taken: 1 during the first. */
        public function requestCount(): int
        {
        }

        /** The same as memory_get_usage(true). */
        public function memoryUsage(): int
        {
        }

        /** The resident bytes of the worker's process. */
        public function rss(): int
        {
        }

        /** The heap size past which this worker is recycled, or 0. */
        public function maxMemoryBytes(): int
        {
        }

        /** Has this worker replaced after the current request. No effect in traditional mode. */
        public function scheduleExit(): void
        {
        }

        /** Whether scheduleExit() was called, or the worker has scheduled its own exit. */
        public function isExitScheduled(): bool
        {
        }

        /** Why this worker is being recycled: scheduled, max_memory or error; else null. */
        public function exitReason(): ?string
        {
        }
    }
}

namespace OxPHP\Server\Exception {
    class InvalidServeContextException extends \RuntimeException
    {
    }
}

namespace OxPHP\Jakarta {
    /**
     * What the container knows of the current request. Outside one, nobody is logged in.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Request
    {
        /** The name of the user whom the container has authenticated. */
        public static function userPrincipal(): ?string
        {
        }

        /** Throws RuntimeException once the response is complete. */
        public static function isUserInRole(string $role): bool
        {
        }

        /** A copy of the attribute, or null. Throws RuntimeException once the response is complete. */
        public static function attribute(string $name): mixed
        {
        }

        /** Such as "/shop"; empty for the root. */
        public static function contextPath(): string
        {
        }
    }

    /**
     * The application's MicroProfile Config.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Config
    {
        public static function get(string $name, ?string $default = null): ?string
        {
        }
    }

    /**
     * A proxy for a CDI bean. It may be kept: each call is made as the user of its own request.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Bean
    {
        private function __construct()
        {
        }

        /** Throws InvalidArgumentException for an unknown name, and RuntimeException without CDI. */
        public static function named(string $name): Bean
        {
        }

        /** Calls a method that is marked PhpCallable. */
        public function __call(string $method, array $arguments): mixed
        {
        }
    }

    /**
     * The objects that Java may call, through an interface that is marked PhpClient.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Service
    {
        /**
         * Lets Java call the object's public methods, but for static and magic ones.
         *
         * Throws LogicException unless a worker's script calls it before its loop, with a new name.
         */
        public static function expose(string $name, object $object): void
        {
        }

        /**
         * Runs $before ahead of each call from Java, and $after once its method has returned or thrown.
         *
         * Throws LogicException unless a worker's script calls it before its loop, and only once.
         */
        public static function surround(\Closure $before, \Closure $after): void
        {
        }
    }

    /**
     * A JTA transaction around bean calls and the statements of the "jakarta:" PDO driver.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Transaction
    {
        /** Commits when the callback returns, and gives its result. Any other ending rolls back. */
        public static function run(callable $callback): mixed
        {
        }
    }

    /**
     * A span of the request's trace. Without tracing, and after its request, it does nothing.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Span
    {
        private function __construct()
        {
        }

        /**
         * Starts a child of the current span, which is the current one in this Fiber until it ends.
         * The attributes are by name, and each is a scalar or null.
         */
        public static function start(string $name, array $attributes = []): Span
        {
        }

        /** The W3C traceparent of the current span, or null without tracing. */
        public static function traceparent(): ?string
        {
        }

        /** By name, the headers with which an outgoing request continues the current span. */
        public static function headers(): array
        {
        }

        /** Null sets nothing. */
        public function setAttribute(string $name, string|int|float|bool|null $value): void
        {
        }

        /** Marks the span as failed, with this text or the exception's class and message. */
        public function fail(\Throwable|string $error): void
        {
        }

        public function end(): void
        {
        }
    }

    /** A transaction could not begin, or has not committed. getPrevious() gives what Java threw. */
    final class TransactionException extends \RuntimeException
    {
    }

    /** What Java threw, with its message. getPrevious() gives its cause. */
    final class JavaException extends \RuntimeException
    {
        /** Such as "java.lang.IllegalStateException". */
        public function getJavaClass(): string
        {
        }
    }
}
