<?php

// A package that keeps a user's data in each of the ways that real ones do.

namespace Acme;

use ArrayObject;
use Illuminate\Notifications\ChannelManager;
use Illuminate\Support\Env;
use Illuminate\Support\Facades\{Auth, Log, Route};
use Illuminate\Support\ServiceProvider;
use Livewire\LivewireManager;
use Monolog\Handler\{BufferHandler, FingersCrossedHandler, StreamHandler};
use Monolog\Logger;
use Monolog\Processor\UidProcessor;
use ReflectionClass;
use SplObjectStorage;
use SplQueue;
use stdClass;

class Base
{
    private ?string $secret = null;

    public function secret(?string $secret = null): ?string
    {
        return $this->secret ??= $secret;
    }
}

/** Like Inertia's factory: the boot shares some props, and each request more. */
final class Props extends Base
{
    public array $shared = [];
    public string $late;
    public readonly stdClass $nested;
    public readonly ArrayObject $list;
    public readonly SplQueue $queue;
    public readonly SplObjectStorage $set;
    public array $loop = [];

    public function __construct(public readonly object $app, public readonly object $hooked)
    {
        $this->nested = (object) ['owner' => $this];
        $this->list = new ArrayObject(['boot']);
        $this->queue = new SplQueue();
        $this->queue[] = 'boot';
        $this->set = new SplObjectStorage();
        $this->set[$this] = 'boot';
        $this->loop['self'] = &$this->loop;
    }
}

/** Remembers what it has told its socket, which an object of its own holds. */
final class Client
{
    public string $selected = 'boot';
    public readonly stdClass $link;

    public function __construct()
    {
        $this->link = (object) ['socket' => fopen('php://memory', 'w+')];
    }
}

class Counter
{
    public int $count = 0;
}

final class Batch extends Counter
{
    public function __destruct()
    {
    }
}

final class Once extends Counter
{
    public readonly int $id;
}

/** A guard, a controller or a notification channel that can't be put back. */
final class Holder extends Base
{
    public function __invoke(): array
    {
        return ['is' => (string) $this->secret(request('user'))];
    }

    public function __destruct()
    {
    }
}

final class Provider extends ServiceProvider
{
    public static ?string $lastUser = null;

    public function boot(): void
    {
        $app = $this->app;
        // In a string, since the linter's PHP is older than this syntax.
        $hooked = eval('return new class {
            public private(set) string $name = "boot" { set => "<$value>"; }
            public function rename(string $name): void { $this->name = $name; }
        };');
        $app->instance('props', new Props($app, $hooked))->shared['site'] = 'boot';
        $app->instance('client', new Client());
        $app->instance('batch', new Batch());
        $app->instance('once', new Once());
        $app->instance('lazy', (new ReflectionClass(Counter::class))->newLazyGhost(static fn () => null));
        $app->singleton('kept', Counter::class);

        $app->instance(LivewireManager::class, new LivewireManager())->onFlush(static fn () => self::$lastUser = null);
        LivewireManager::$assets[] = 'boot';

        config(['auth.guards.token' => ['driver' => 'acme']]);
        Auth::extend('acme', static fn () => new Holder())->guard('token');
        $app->make(ChannelManager::class)->extend('acme', static fn () => new Holder())->channel('acme');
        Route::get('/acme/controller', Holder::class)->getController();

        Env::getRepository()->set('PLAN', 'boot');

        $this->bootLogs();
        Route::get('/acme/{what}', $this->answer(...));
    }

    private function bootLogs(): void
    {
        $file = static fn (string $name) => new StreamHandler(storage_path("$name.log"));
        $channels = [
            'crossed' => static fn () => new Logger('crossed', [new FingersCrossedHandler($file('crossed'))]),
            'buffered' => static fn () => new Logger('buffered', [new BufferHandler($file('buffered'))]),
            'stamped' => static fn () => new Logger('stamped', [], [new UidProcessor(32)]),
        ];
        foreach ($channels as $name => $channel) {
            config(["logging.channels.$name" => ['driver' => 'custom', 'via' => $channel]]);
            Log::channel($name);
        }
        $this->app->instance('own', new Logger('own', [new BufferHandler($file('own'))]));
    }

    private function answer(string $what): array
    {
        $user = request('user');
        $channel = request('channel');
        $log = static fn () => ($channel === 'own' ? app('own') : Log::channel($channel))
            ->log(request('level', 'info'), $user);

        return ['is' => match ($what) {
            'props' => $this->props(app('props'), $user),
            'livewire' => implode(',', [
                ...($user ? LivewireManager::$assets = [...LivewireManager::$assets, $user] : LivewireManager::$assets),
                self::$lastUser ??= $user,
            ]),
            'guard' => (string) Auth::guard('token')->secret($user),
            'channel' => (string) app(ChannelManager::class)->channel('acme')->secret($user),
            'client' => app('client')->selected = $user ?? app('client')->selected,
            'count' => (string) ++app(request('service'))->count,
            'log' => (string) $log(),
            'exit' => exit($log() ?? 'left'),
            'fatal' => [$log(), eval('final class Twice {} final class Twice {}')],
            'logged' => (string) @file_get_contents(storage_path("$channel.log")),
            'env' => $this->environment(request('name'), $user),
            'java' => callsFromJava(request('code'), request('folder')),
            'uid' => Log::channel('stamped')->getProcessors()[0]->getUid(),
        }];
    }

    private function environment(string $name, ?string $user): string
    {
        if ($user) {
            Env::getRepository()->set($name, $user);
        } elseif (request()->has('clear')) {
            Env::getRepository()->clear($name);
        }

        return env($name, 'none');
    }

    private function props(Props $props, ?string $user): string
    {
        if ($user) {
            $props->shared[$user] = $props->late = $props->nested->$user = $user;
            $props->list[] = $props->queue[] = $props->set[new stdClass()] = $user;
            $props->secret($user);
            $props->hooked->rename($user);
        }

        return implode(',', array_filter([
            ...array_values($props->shared),
            $props->late ?? null,
            ...array_values(array_filter((array) $props->nested, is_string(...))),
            ...$props->list,
            ...$props->queue,
            ...array_map($props->set->offsetGet(...), [...$props->set]),
            $props->secret(),
            $props->hooked->name,
        ]));
    }
}
