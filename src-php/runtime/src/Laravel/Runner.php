<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use Illuminate\Contracts\Http\Kernel;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Bootstrap\HandleExceptions;
use Illuminate\Foundation\Bootstrap\LoadConfiguration;
use Illuminate\Foundation\Bootstrap\SetRequestForConsole;
use Illuminate\Http\Request;
use Illuminate\Routing\RouteCollection;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Once;
use Illuminate\Support\Pluralizer;
use OxPHP\Runtime\Internal\KernelLoop;

/**
 * Boots a Laravel application once, and gives each request the application as it was after the boot.
 *
 * Outside worker mode it answers the one request, as public/index.php does.
 */
final class Runner
{
    /** @param Application $app what bootstrap/app.php returns */
    public function __construct(private readonly Application $app)
    {
    }

    public function run(): void
    {
        if (!KernelLoop::isAvailable()) {
            $this->handle();

            return;
        }
        $connections = new Connections($this->app);
        $this->boot();
        $connections->takeBack();
        $dateLocale = Carbon::getLocale();
        $booted = new Snapshot($this->app);

        $reset = static function () use ($connections, $booted, $dateLocale): void {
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
        $handle = function () use ($reset): void {
            // Again, since a destructor can use the application after the last request's reset.
            $reset();
            $this->handle();
        };
        (new KernelLoop($handle, $reset, (new HandleExceptions())->handleShutdown(...)))->run();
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

        // A scoped service is one request's, even if a provider has used it.
        $this->app->forgetScopedInstances();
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
