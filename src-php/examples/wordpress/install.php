<?php

declare(strict_types=1);

// Usage: php install.php PASSWORD
// Does what the web installer does, unless that is done.

define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = 'localhost';

require __DIR__ . '/public/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

if (!is_blog_installed()) {
    // The installer would try its permalinks out, but the server has yet to start.
    add_filter('pre_http_request', static fn (): WP_Error => new WP_Error('offline'), 20);
    wp_install('WordPress on OxPHP', 'admin', 'admin@example.invalid', false, user_password: $argv[1]);
    $wp_rewrite->set_permalink_structure('/%postname%/');
    flush_rewrite_rules(false);
}
