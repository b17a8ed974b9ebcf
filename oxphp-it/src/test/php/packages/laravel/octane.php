<?php

// Stands in for Octane: its events' names and fields, and a provider that registers the configured listeners.

namespace Laravel\Octane\Contracts {
    interface OperationTerminated
    {
    }
}

namespace Laravel\Octane\Events {
    use Illuminate\Foundation\Application;
    use Illuminate\Http\Request;
    use Laravel\Octane\Contracts\OperationTerminated;
    use Symfony\Component\HttpFoundation\Response;
    use Throwable;

    class WorkerStarting
    {
        public function __construct(public Application $app)
        {
        }
    }

    final class WorkerStopping extends WorkerStarting
    {
    }

    final class WorkerErrorOccurred
    {
        public function __construct(public Throwable $exception, public Application $sandbox)
        {
        }
    }

    final class RequestReceived
    {
        public function __construct(public Application $app, public Application $sandbox, public Request $request)
        {
        }
    }

    final class RequestHandled
    {
        public function __construct(public Application $sandbox, public Request $request, public Response $response)
        {
        }
    }

    final class RequestTerminated implements OperationTerminated
    {
        public function __construct(
            public Application $app,
            public Application $sandbox,
            public Request $request,
            public Response $response,
        ) {
        }
    }

    final class TaskReceived
    {
        public function __construct(public Application $app, public Application $sandbox, public $data)
        {
        }
    }

    final class TaskTerminated implements OperationTerminated
    {
        public function __construct(public Application $app, public Application $sandbox, public $data, public $result)
        {
        }
    }
}

namespace Laravel\Octane\Listeners {
    final class EnsureUploadedFilesAreValid
    {
        public function handle(): void
        {
            \Acme\OctaneUser::note('uploads unchecked');
        }
    }

    final class FromALaterRelease
    {
        public function handle(): void
        {
            \Acme\OctaneUser::note('later');
        }
    }
}

namespace Laravel\Octane {
    use Illuminate\Support\ServiceProvider;

    final class OctaneServiceProvider extends ServiceProvider
    {
        public function register(): void
        {
            config(['octane' => [
                'listeners' => [
                    Events\WorkerStarting::class => [
                        Listeners\EnsureUploadedFilesAreValid::class,
                        Listeners\FromALaterRelease::class,
                    ],
                ],
                'warm' => ['auth', 'cache', 'db', 'log', 'session.store', 'url', 'view', 'warm', 'unbound'],
                'flush' => ['flushed'],
            ]]);
        }

        public function boot(): void
        {
            foreach (config('octane.listeners') as $event => $listeners) {
                array_map(fn (string $listener) => $this->app['events']->listen($event, $listener), $listeners);
            }
        }
    }
}
