<?php

declare(strict_types=1);

// Streams that this worker holds at the moment. Its requests share this variable.
$streams = 0;

oxphp_worker(static function () use (&$streams): void {
    if (!str_ends_with((string) parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH), '/events')) {
        readfile(__DIR__ . '/page.html');
        return;
    }

    header('Content-Type: text/event-stream');
    header('Cache-Control: no-store');
    set_time_limit(0);
    $streams++;
    // When the browser leaves, the next flush ends this request and its shutdown functions run.
    register_shutdown_function(static function () use (&$streams): void {
        $streams--;
    });

    // A browser that reconnects says which event it saw last.
    for ($id = (int) ($_SERVER['HTTP_LAST_EVENT_ID'] ?? 0) + 1; true; $id++) {
        $data = json_encode(['time' => date('H:i:s T'), 'worker' => oxphp_worker_id(), 'streams' => $streams]);
        echo "id: $id\ndata: $data\n\n";
        oxphp_stream_flush();
        // The worker serves its other requests meanwhile.
        oxphp_sleep(1);
    }
});
