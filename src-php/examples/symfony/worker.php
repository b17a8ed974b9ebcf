<?php

declare(strict_types=1);

// The loop by hand, with no adapter: ENTRY_FILE=../worker.php bin/run symfony

use App\Guestbook;
use App\Kernel;
use Symfony\Component\HttpFoundation\Request;

require __DIR__ . '/autoload.php';

// Workers boot side by side, so they take turns at building Symfony's cache and the database.
$turn = fopen(__FILE__, 'r');
flock($turn, LOCK_EX);

$kernel = new Kernel('prod', false);
$kernel->boot();
$container = $kernel->getContainer();

// Opens the SQLite connection that all of this worker's requests use.
$container->get(Guestbook::class);

// The file session handler sets session.save_path once, when it is created. What a request sets
// is undone when that request ends, and what the bootstrap sets lasts, so it is created here.
$container->get('app.session_handler');

fclose($turn);

// A kernel holds one request at a time, whatever RUNTIME_HOOKS says.
ini_set('oxphp.overlap', '0');

oxphp_worker(static function () use ($kernel): void {
    // The kernel resets its services before it handles each request after the first.
    $request = Request::createFromGlobals();
    $response = $kernel->handle($request);
    $response->send();
    $kernel->terminate($request, $response);
});

$kernel->shutdown();
