<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Symfony;

use OxPHP\Runtime\Internal\KernelLoop;
use OxPHP\Server\Worker;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\ErrorHandler\ErrorHandler;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\EventListener\SessionListener;
use Symfony\Component\HttpKernel\HttpCache\HttpCache;
use Symfony\Component\HttpKernel\HttpKernelInterface;
use Symfony\Component\HttpKernel\KernelEvents;
use Symfony\Component\HttpKernel\KernelInterface;
use Symfony\Component\HttpKernel\TerminableInterface;
use Symfony\Component\Runtime\RunnerInterface;

/**
 * Boots a kernel once, and gives it each request of this worker.
 *
 * @internal
 */
final class KernelRunner implements RunnerInterface
{
    private readonly ?KernelInterface $kernel;

    private ?CoreServices $core = null;

    private ?Twig $twig = null;

    private ?Doctrine $doctrine = null;

    private ?Loggers $loggers = null;

    /** @var list<string> The trusted proxies, if they include whoever is connected. */
    private array $proxies = [];

    public function __construct(private readonly HttpKernelInterface $application)
    {
        $inner = $application instanceof HttpCache ? $application->getKernel() : $application;
        $this->kernel = $inner instanceof KernelInterface ? $inner : null;
    }

    public function run(): int
    {
        if ($this->kernel) {
            $this->kernel->boot();
            $this->createSessionHandler($this->kernel->getContainer());
            $this->readProxies($this->kernel->getContainer());
            $this->twig = Twig::of($this->kernel->getContainer());
            $this->doctrine = Doctrine::of($this->kernel->getContainer());
            $this->loggers = new Loggers($this->kernel->getContainer());
            $this->core = new CoreServices($this->kernel->getContainer());
        }
        (new KernelLoop(
            handle: $this->handle(...),
            beforeCall: $this->prepare(...),
            // The kernel resets them only after a request that it has handled.
            afterCall: $this->resetServices(...),
            cleanUp: $this->cleanUp(...),
            reportFatal: ErrorHandler::handleFatalError(...),
        ))->run();
        // A request that was cut short had no reset, so log handlers may still hold its records.
        $this->resetServices();
        $this->kernel?->shutdown();

        return 0;
    }

    /**
     * The file handler sets session.save_path once, when it is created, and only what the bootstrap
     * sets outlives a request. Its service is private, so it is reached through the listener.
     */
    private function createSessionHandler(ContainerInterface $container): void
    {
        if (!$container->has('event_dispatcher')) {
            return;
        }
        foreach ($container->get('event_dispatcher')->getListeners(KernelEvents::REQUEST) as $listener) {
            if (is_array($listener) && $listener[0] instanceof SessionListener) {
                (fn (): object => $this->container->get('session_factory'))->call($listener[0]);
            }
        }
    }

    /** Symfony replaces the word REMOTE_ADDR when it boots, and a bootstrap has no client. */
    private function readProxies(ContainerInterface $container): void
    {
        $name = 'kernel.trusted_proxies';
        $setting = $container->hasParameter($name) ? $container->getParameter($name) : [];
        $proxies = is_array($setting) ? $setting : array_map(trim(...), explode(',', (string) $setting));
        $this->proxies = in_array('REMOTE_ADDR', $proxies, true) ? $proxies : [];
    }

    private function prepare(): void
    {
        // Again, since a destructor can use the services after the last request's reset.
        $this->resetServices();
        $this->core?->restore();
        $this->twig?->restore();
        $this->doctrine?->restoreFilters();
    }

    private function handle(): void
    {
        $this->prepare();
        if ($this->proxies) {
            Request::setTrustedProxies($this->proxies, Request::getTrustedHeaderSet());
        }
        $request = Request::createFromGlobals();
        $response = $this->application->handle($request);
        // This completes the response, so the client does not wait for kernel.terminate.
        $response->send();
        if ($this->application instanceof TerminableInterface) {
            $this->application->terminate($request, $response);
        }
    }

    /** Booting a booted kernel resets its services, which it would otherwise do while a client waits. */
    private function cleanUp(): void
    {
        // The reset discards a session that is still open, where PHP-FPM would write it.
        session_write_close();
        $this->doctrine?->rollBack();
        $this->loggers?->restore();
        $this->kernel?->boot();
        if ($this->core?->haveListenersChanged()) {
            error_log('A request has added or removed an event listener, so its worker is replaced');
            Worker::current()->scheduleExit();
        }
    }

    private function resetServices(): void
    {
        // First, since a log handler may write to the database.
        $this->doctrine?->rollBack();
        $this->loggers?->restore();
        $container = $this->kernel?->getContainer();
        if ($container?->has('services_resetter')) {
            $container->get('services_resetter')->reset();
        }
    }
}
