<?php

declare(strict_types=1);

// Usage: idle.php PORT COUNT
// Keeps connections open that have each had an answer. It fails if the server closes one.

$connections = [];
for ($left = (int) $argv[2]; $left > 0; $left--) {
    $connections[] = $connection = stream_socket_client("tcp://127.0.0.1:$argv[1]");
    fwrite($connection, "GET /index.php?ms=0 HTTP/1.1\r\nHost: localhost\r\n\r\n");
    stream_get_line($connection, 4096, 'Done');
}
echo "open\n";
while (!feof($connections[0]) && !feof($connection)) {
    sleep(1);
}
exit(1);
