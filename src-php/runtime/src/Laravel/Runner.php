<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use Illuminate\Auth\AuthManager;
use Illuminate\Contracts\Http\Kernel;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Bootstrap\HandleExceptions;
use Illuminate\Foundation\Bootstrap\LoadConfiguration;
use Illuminate\Foundation\Bootstrap\SetRequestForConsole;
use Illuminate\Http\Request;
use Illuminate\Notifications\ChannelManager;
use Illuminate\Routing\RouteCollection;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Manager;
use Illuminate\Support\Once;
use Illuminate\Support\Pluralizer;
use InvalidArgumentException;
use Laravel\Scout\EngineManager;
use Laravel\Socialite\Contracts\Factory as Socialite;
use Livewire\LivewireManager;
use Monolog\Logger;
use OxPHP\Runtime\Internal\KernelLoop;

/**
 * Boots a Laravel application once, and gives each request the application as it was after the boot.
 *
 * Outside worker mode it answers the one request, as public/index.php does.
 */
final class Runner
{
    /**
     * @param Application $app what bootstrap/app.php returns
     * @param list<string> $keep singletons to resolve at boot, which keep their state from request to request
     */
    public function __construct(private readonly Application $app, private readonly array $keep = [])
    {
    }

    public function run(): void
    {
        if (!KernelLoop::isAvailable()) {
            $this->handle();

            return;
        }
        $connections = new Connections($this->app);
        $octane = Octane::ifInstalled($this->app);
        $this->boot();
        $coverage = new Coverage([...array_map($this->singleton(...), $this->keep), ...$octane?->start() ?? []]);
        $this->forgetWhatIsOneRequests();
        $connections->takeBack();
        $dateLocale = Carbon::getLocale();
        $booted = new Snapshot($this->app, $coverage);
        $logs = new Logs($this->app, $booted->instancesOf(Logger::class));

        $reset = static function () use ($connections, $logs, $booted, $dateLocale): void {
            // A log handler may write to the database, which must not happen in the request's transaction.
            $connections->takeBack();
            $logs->reset();
            $connections->takeBack();
            $booted->restore();
            // What once() remembers, from Laravel 11 on.
            if (class_exists(Once::class, false)) {
                Once::flush();
            }
            if (Carbon::getLocale() !== $dateLocale) {
                Carbon::setLocale($dateLocale);
            }
        };
        // Each starts with a reset too, since a destructor can use the application after the last one.
        $beforeCall = static function () use ($reset, $octane): void {
            $reset();
            $octane?->beginTask();
        };
        $handle = function () use ($reset, $octane, $booted): void {
            $reset();
            $octane ? $octane->handle($booted) : $this->handle();
        };
        $cleanUp = function () use ($reset): void {
            // Packages that build on Livewire clean up when it does.
            if ($this->app->resolved(LivewireManager::class)) {
                $this->app->make(LivewireManager::class)->flushState();
            }
            $reset();
        };
        (new KernelLoop(
            handle: $handle,
            beforeCall: $beforeCall,
            afterCall: static fn (): null => $octane?->endTask($booted),
            cleanUp: $cleanUp,
            reportFatal: (new HandleExceptions())->handleShutdown(...),
        ))->run();

        // A request that was cut short had no reset, so handlers may still hold its records.
        $connections->takeBack();
        $logs->reset();
        $octane?->stop();
    }

    private function boot(): void
    {
        // Providers expect a request. As in Artisan, they get one for the configured app.url.
        $this->app->afterBootstrapping(LoadConfiguration::class, (new SetRequestForConsole())->bootstrap(...));
        $this->app->make(Kernel::class)->bootstrap();

        // A route that compiled its pattern during a request would lose it again at the reset.
        $routes = $this->app->make('router')->getRoutes();
        foreach ($routes instanceof RouteCollection ? $routes : [] as $route) {
            $route->compiled ??= $route->toSymfonyRoute()->compile();
        }
        // And so would the inflector its rules.
        Pluralizer::plural('rule');
    }

    private function singleton(string $name): mixed
    {
        $service = $this->app->bound($name) ? $this->app->make($name) : null;
        if (!$this->app->isShared($this->app->getAlias($name))) {
            throw new InvalidArgumentException("keep: $name is not a singleton; bind it with singleton()");
        }

        return $service;
    }

    /** These are made anew for each request, even if a provider has used them. */
    private function forgetWhatIsOneRequests(): void
    {
        $this->app->forgetScopedInstances();
        $routes = $this->app->make('router')->getRoutes();
        foreach ($routes instanceof RouteCollection ? $routes : [] as $route) {
            $route->controller = null;
        }
        // Octane forgets these drivers too. Socialite's hold the request that they were made in.
        foreach ([ChannelManager::class, EngineManager::class, Socialite::class] as $name) {
            $manager = $this->app->resolved($name) ? $this->app->make($name) : null;
            if ($manager instanceof Manager) {
                $manager->forgetDrivers();
            }
        }
        // A package's guard holds the user, and may not be plain.
        $auth = $this->app->resolved('auth') ? $this->app->make('auth') : null;
        if ($auth instanceof AuthManager) {
            $isCovered = Coverage::isFrameworkObject(...);
            (fn (): array => $this->guards = array_filter($this->guards, $isCovered))->call($auth);
            $this->app->forgetInstance('auth.driver');
        }
        Facade::clearResolvedInstances();
    }

    private function handle(): void
    {
        $kernel = $this->app->make(Kernel::class);
        $request = Request::capture();
        $response = $kernel->handle($request);
        $response->send();
        $kernel->terminate($request, $response);
    }
}
