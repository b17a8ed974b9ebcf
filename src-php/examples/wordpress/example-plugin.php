<?php

declare(strict_types=1);

// WordPress offers permalinks without /index.php only on servers that it knows by name.
add_filter('got_url_rewrite', '__return_true');

// The rest keeps the example to this machine: no mail, no avatars, and not even a DNS look-up.
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter(
    'pre_http_request',
    static fn (mixed $answer, array $options, string $url): mixed => str_starts_with($url, home_url('/'))
        ? $answer
        : new WP_Error('http_request_not_executed', 'This example makes no outside requests.'),
    accepted_args: 3,
);
