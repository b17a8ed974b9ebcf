<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use Closure;
use Generator;
use Illuminate\Contracts\Http\Kernel;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Bootstrap\RegisterProviders;
use Illuminate\Http\Request;
use Laravel\Octane\Contracts\OperationTerminated;
use Laravel\Octane\Events;
use ReflectionFunction;
use Symfony\Component\HttpFoundation\StreamedResponse;
use Throwable;

/**
 * Plays Octane's worker for an application that has Octane installed, since packages clean up by
 * listening to its events. The application is also the "sandbox" of each event.
 *
 * @internal
 */
final class Octane
{
    /**
     * Octane's listeners that don't run. Any other does, such as one that a later release adds.
     * Many of these would also drop what the boot set up, as Inertia's does its shared props.
     */
    private const NEEDLESS_LISTENERS = [
        // There is one container, and the snapshot puts back the configuration and the URL generator.
        'Create(Configuration|UrlGenerator)Sandbox',
        'GiveNewApplicationInstanceTo\w+',
        'GiveNewRequestInstanceToPaginator',
        // The reset does their work.
        'Flush(ArrayCache|AuthenticationState|DatabaseQueryLog|DatabaseRecordModificationState)',
        'Flush(LocaleState|LogContext|MonologState|Once|QueuedCookies|SessionState|StrCache)',
        'Flush(TemporaryContainerInstances|TranslatorCache|Vite)',
        'Prepare(Inertia|Livewire|Scout|Socialite)ForNextOperation',
        'RefreshQueryDurationHandling',
        // They make any file pass for an upload, for servers whose uploads PHP does not know.
        'EnsureUploadedFiles(AreValid|CanBeMoved)',
        // Laravel's handler reports an uncaught exception, and the worker is then replaced.
        'ReportException',
        'StopWorkerIfNecessary',
    ];

    private const OPERATION_EVENTS = [
        Events\RequestReceived::class,
        Events\RequestHandled::class,
        Events\RequestTerminated::class,
        Events\TaskReceived::class,
        Events\TaskTerminated::class,
        OperationTerminated::class,
    ];

    /** @var array<string, array<string, mixed>> What requests registered, by event and by the listener's code. */
    private array $lateListeners = [];

    /** @var array<string, mixed> What listeners left in place of services that the snapshot lacks. */
    private array $replacements = [];

    /** @var array<string, mixed> The container's instances, as each request gets them. */
    private array $lasting = [];

    /** @var array<string, list<mixed>> The listeners, as each request gets them. */
    private array $listeners = [];

    /** @var Closure(): array<string, mixed> Reads the container's instances. */
    private readonly Closure $instances;

    private function __construct(private readonly Application $app)
    {
        $this->instances = (fn (): array => $this->instances)->bindTo($app, $app);
    }

    /** Call it before the boot. */
    public static function ifInstalled(Application $app): ?self
    {
        if (!class_exists(Events\RequestReceived::class)) {
            return null;
        }
        // Some packages listen only if this is set.
        $_SERVER['LARAVEL_OCTANE'] = $_ENV['LARAVEL_OCTANE'] = '1';
        putenv('LARAVEL_OCTANE=1');
        $octane = new self($app);
        $app->afterBootstrapping(RegisterProviders::class, $octane->removeNeedlessListeners(...));

        return $octane;
    }

    /** @return list<mixed> the services of the warm list */
    public function start(): array
    {
        // A deferred provider may have listeners too.
        $this->app->loadDeferredProviders();
        $config = $this->app->make('config');
        $names = array_filter(array_filter($config->get('octane.warm', []), is_string(...)), $this->app->bound(...));
        $warm = array_map($this->app->make(...), array_values($names));
        $this->dispatch(new Events\WorkerStarting($this->app));
        // Forgotten now, they are missing from the snapshot, and each request makes its own.
        foreach ($config->get('octane.flush', []) as $name) {
            $this->app->forgetInstance($name);
        }

        return $warm;
    }

    /** Answers the request, in an application that the snapshot has just put back. */
    public function handle(Snapshot $booted): void
    {
        $this->begin();
        try {
            $this->answer($booted);
        } catch (Throwable $failure) {
            $this->dispatch(new Events\WorkerErrorOccurred($failure, $this->app));

            throw $failure;
        }
    }

    /** To Octane's listeners, a call from Java is a task. */
    public function beginTask(): void
    {
        $this->begin();
        $this->dispatch(new Events\TaskReceived($this->app, $this->app, null));
    }

    public function endTask(Snapshot $booted): void
    {
        $this->end(new Events\TaskTerminated($this->app, $this->app, null, null), $booted);
    }

    public function stop(): void
    {
        $this->dispatch(new Events\WorkerStopping($this->app));
    }

    private function removeNeedlessListeners(): void
    {
        $needless = '/^Laravel\\\\Octane\\\\Listeners\\\\(' . implode('|', self::NEEDLESS_LISTENERS) . ')$/';
        $isNeeded = static fn (mixed $listener): bool => !is_string($listener) || !preg_match($needless, $listener);
        $config = $this->app->make('config');
        $config->set('octane.listeners', array_map(
            static fn (array $listeners): array => array_filter($listeners, $isNeeded),
            $config->get('octane.listeners', []),
        ));
    }

    private function begin(): void
    {
        $events = $this->app->make('events');
        foreach ($this->lateListeners as $event => $listeners) {
            foreach ($listeners as $listener) {
                $events->listen($event, $listener);
            }
        }
        foreach ($this->replacements as $name => $service) {
            $service === null ? $this->app->forgetInstance($name) : $this->app->instance($name, $service);
        }
        $this->lasting = ($this->instances)();
        $this->listeners = $events->getRawListeners();
    }

    private function end(object $event, Snapshot $booted): void
    {
        $before = ($this->instances)();
        $this->dispatch($event);
        $this->keepReplacements($before, ($this->instances)(), $booted);
        $this->keepListeners($this->listeners, $this->app->make('events')->getRawListeners());
    }

    private function answer(Snapshot $booted): void
    {
        $request = Request::capture();
        $this->dispatch(new Events\RequestReceived($this->app, $this->app, $request));
        $kernel = $this->app->make(Kernel::class);
        $response = $kernel->handle($request);
        $this->dispatch(new Events\RequestHandled($this->app, $request, $response));
        if ($response instanceof StreamedResponse) {
            self::sendWhatItYields($response);
        }
        $response->send();
        $kernel->terminate($request, $response);
        $this->end(new Events\RequestTerminated($this->app, $this->app, $request, $response), $booted);
    }

    /** Where LARAVEL_OCTANE is set, Laravel leaves a response's generator for the server to run. */
    private static function sendWhatItYields(StreamedResponse $response): void
    {
        $callback = (fn (): ?callable => $this->callback ?? null)->bindTo($response, StreamedResponse::class)();
        if ($callback === null) {
            return;
        }
        $response->setCallback(static function () use ($callback): void {
            $pieces = $callback();
            foreach ($pieces instanceof Generator ? $pieces : [] as $piece) {
                echo $piece;
                if (ob_get_level() > 0) {
                    ob_flush();
                }
                flush();
            }
        });
    }

    /**
     * A package may register its listener on first use, and only once. The reset would remove it.
     * One is kept for each place in the code, so those that every request registers don't pile up.
     *
     * @param array<string, list<mixed>> $before
     * @param array<string, list<mixed>> $after
     */
    private function keepListeners(array $before, array $after): void
    {
        foreach (self::OPERATION_EVENTS as $event) {
            foreach (array_slice($after[$event] ?? [], count($before[$event] ?? [])) as $listener) {
                $this->lateListeners[$event][self::codeOf($listener)] = $listener;
            }
        }
    }

    private static function codeOf(mixed $listener): string
    {
        if ($listener instanceof Closure) {
            $function = new ReflectionFunction($listener);

            return "{$function->getFileName()}:{$function->getStartLine()}";
        }
        $name = static fn (object|string $part): string => is_object($part) ? $part::class : $part;

        return implode('@', array_map($name, is_array($listener) ? $listener : [$listener]));
    }

    /**
     * A listener may clean up by forgetting or replacing a singleton. The reset would bring the
     * boot's one back, which is only harmless if the snapshot has its state.
     *
     * @param array<string, mixed> $before
     * @param array<string, mixed> $after
     */
    private function keepReplacements(array $before, array $after, Snapshot $booted): void
    {
        foreach ($before === $after ? [] : $before as $name => $service) {
            $replacement = $after[$name] ?? null;
            $isLasting = $service === ($this->lasting[$name] ?? null);
            if ($replacement !== $service && $isLasting && is_object($service) && !$booted->has($service)) {
                $this->replacements[$name] = $replacement;
            }
        }
    }

    private function dispatch(object $event): void
    {
        $this->app->make('events')->dispatch($event);
    }
}
