<?php

// Routes that the tests add to the Laravel example.

use App\User;
use Carbon\{CarbonImmutable, CarbonInterval};
use Illuminate\Auth\Notifications\ResetPassword;
use Illuminate\Console\Application as Console;
use Illuminate\Http\Request;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\{Artisan, Auth, Cookie, DB, Event, Log, Route, URL, View};
use OxPHP\Server\Worker;

// Resolved at boot, as a provider might, so that the reset can't just forget them.
array_map(app(...), ['auth', 'cookie', 'db.connection', 'log', 'session.store', 'translator', 'url', 'view']);
app()->scoped('basket', static fn () => new ArrayObject());
app('basket');
Log::getLogger();

$dirty = static function (): array {
    $name = Auth::user()->name;
    config(['app.name' => $name, 'database.connections.sqlite.database' => ':memory:']);
    DB::reconnect()->statement('CREATE TABLE users (name TEXT, note TEXT)');
    app()->instance('tenant', $name);
    app()->terminating(static fn () => null);
    View::share('tenant', $name);
    URL::forceRootUrl("http://$name.invalid");
    Log::shareContext(['user' => $name]);
    Event::listen('probe', static fn () => $name);
    Cookie::queue('tenant', $name);
    User::addGlobalScope(static fn ($query) => $query->where('name', $name));
    User::unguard();
    app('basket')[] = $name;
    Log::getLogger()->pushProcessor(static fn ($record) => $record);
    ResetPassword::createUrlUsing(static fn () => $name);
    Request::macro('tenant', static fn () => $name);
    Carbon::setTestNow('2000-01-01');
    Console::starting(static fn () => null);
    date_default_timezone_set('Asia/Tokyo');
    setlocale(LC_ALL, 'C.UTF-8');

    return [];
};

$state = static fn (): array => [
    'config' => config('app.name'),
    'users' => User::count(),
    'bound' => app()->bound('tenant'),
    'shared' => View::shared('tenant'),
    'url' => url('/'),
    'log' => Log::sharedContext(),
    'listeners' => Event::dispatch('probe'),
    'cookies' => Cookie::getQueuedCookies(),
    'basket' => count(app('basket')),
    'processors' => count(Log::getLogger()->getProcessors()),
    'statics' => [isset(ResetPassword::$createUrlCallback), Request::hasMacro('tenant'), Carbon::hasTestNow()],
    'console' => count((new ReflectionProperty(Console::class, 'bootstrappers'))->getValue()),
    'unguarded' => User::isUnguarded(),
    'dates' => [Carbon::getLocale(), CarbonImmutable::getLocale(), CarbonInterval::getLocale()],
    'timezone' => date_default_timezone_get(),
    'locale' => setlocale(LC_ALL, '0'),
    'dotenv' => isset($_SERVER['APP_KEY']),
];

Route::get('/probe/{what}', static function (string $what) use ($dirty, $state): array {
    static $inside = 0;

    return match ($what) {
        'broken' => throw new RuntimeException('Broken on purpose'),
        'exit' => exit(Auth::user()->name),
        'fatal' => eval('final class Twice {} final class Twice {}'),
        'sleep' => [$inside++, usleep(30000), oxphp_usleep(30000), 'inside' => $inside--],
        'dirty' => $dirty(),
        'state' => $state(),
        'artisan' => [Artisan::call('config:cache'), Artisan::call('config:clear')],
        'begin' => [
            DB::statement('CREATE TEMPORARY TABLE only_on_this_connection (a)'),
            DB::beginTransaction(),
            User::query()->update(['note' => 'uncommitted']),
        ],
        'database' => [
            'level' => DB::transactionLevel(),
            'uncommitted' => User::where('note', 'uncommitted')->count(),
            'same' => DB::table('sqlite_temp_master')->where('name', 'only_on_this_connection')->exists(),
        ],
        'worker' => [gc_collect_cycles(), 'heap' => memory_get_usage(), 'since' => Worker::current()->startTime()],
        'terminate' => [(bool) app()->terminating(static fn () => require request('script'))],
    };
});
