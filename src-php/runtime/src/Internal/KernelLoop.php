<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Internal;

use Closure;
use OxPHP\Jakarta\Service;
use OxPHP\Server\Worker;
use ReflectionClass;
use Symfony\Component\HttpFoundation\Request;
use Throwable;

/**
 * The worker loop for a framework's kernel, which holds one request at a time.
 *
 * A kernel is only reused after a request that ran to its end. One that exit, a fatal error or an
 * uncaught exception cut short has left state that nobody can list, so its worker is replaced.
 * A call from Java uses the same services, and so is treated as a request.
 *
 * @internal
 */
final class KernelLoop
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR;

    /** @var array<string, mixed> What the bootstrap read from .env files. */
    private readonly array $environment;
    /** @var array<string, mixed> */
    private readonly array $bootEnv;
    /** @var Closure(): void Puts back the trusted proxies and hosts, and the formats, which are static. */
    private readonly Closure $restoreRequestClass;
    private bool $completed = false;

    /**
     * Create it after the kernel has booted.
     *
     * @param Closure(): void $handle answers the request
     * @param Closure(): void $beforeCall makes the services ready for a call from Java
     * @param Closure(): void $afterCall runs once that call's method has returned or thrown
     * @param Closure(): void $cleanUp runs after the request's shutdown functions
     * @param Closure(): void $reportFatal is the framework's shutdown function, which it registers only at boot
     */
    public function __construct(
        private readonly Closure $handle,
        private readonly Closure $beforeCall,
        private readonly Closure $afterCall,
        private readonly Closure $cleanUp,
        private readonly Closure $reportFatal,
    ) {
        $this->environment = array_intersect_key($_SERVER, $_ENV);
        $this->bootEnv = $_ENV;
        $statics = (new ReflectionClass(Request::class))->getStaticProperties();
        $this->restoreRequestClass = Restorers::ofStatics(Request::class, $statics);
    }

    /** False under another server, on the command line and in traditional mode. */
    public static function isAvailable(): bool
    {
        return function_exists('oxphp_is_worker') && oxphp_is_worker();
    }

    public function run(): void
    {
        ini_set('oxphp.overlap', '0');
        Service::surround($this->beginCall(...), $this->endCall(...));
        Worker::current()->serve($this->serve(...));
    }

    private function serve(): void
    {
        $this->begin();
        ($this->handle)();
        $this->completed = true;
    }

    private function beginCall(): void
    {
        $this->begin();
        ($this->beforeCall)();
    }

    private function endCall(): void
    {
        ($this->afterCall)();
        $this->completed = true;
    }

    private function begin(): void
    {
        $this->completed = false;
        // As the first shutdown function, this one runs whatever the others do.
        register_shutdown_function($this->end(...));

        $_ENV = $this->bootEnv;
        $_SERVER += $this->environment;
        ($this->restoreRequestClass)();
    }

    private function end(): void
    {
        if ($this->completed) {
            register_shutdown_function($this->cleanUpOrLeave(...));

            return;
        }
        Worker::current()->scheduleExit();
        if ((error_get_last()['type'] ?? 0) & self::FATAL) {
            ($this->reportFatal)();
        }
    }

    private function cleanUpOrLeave(): void
    {
        try {
            ($this->cleanUp)();
        } catch (Throwable $failure) {
            Worker::current()->scheduleExit();

            throw $failure;
        }
    }
}
