<?php

declare(strict_types=1);

use OxPHP\Server\Worker;

// This part runs once for each worker: load code and open connections here.
$worker = Worker::current();
$bootedAt = date(DATE_RFC2822, (int) $worker->startTime());
$php = PHP_VERSION;

// The handler runs for each request.
oxphp_worker(static function () use ($worker, $bootedAt, $php): void {
    $base = htmlspecialchars(rtrim(dirname($_SERVER['SCRIPT_NAME']), '/'));
    echo <<<HTML
        <!DOCTYPE html>
        <html lang="en">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Hello from OxPHP</title>
        <link rel="icon" href="data:,">
        <link rel="stylesheet" href="$base/style.css">
        <h1>Hello, World!</h1>
        <p>PHP $php booted this worker once. Reload, and it serves you again.</p>
        <dl>
          <dt>Worker</dt><dd>{$worker->id()}</dd>
          <dt>Booted</dt><dd>$bootedAt</dd>
          <dt>Requests</dt><dd>{$worker->requestCount()}</dd>
        </dl>
        </html>

        HTML;
});
