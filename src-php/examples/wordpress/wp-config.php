<?php

declare(strict_types=1);

define('DB_HOST', getenv('WORDPRESS_DB_HOST'));
define('DB_NAME', 'test');
define('DB_USER', 'test');
define('DB_PASSWORD', 'test');
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';
// Debian's copy of the installer expects these two.
$upload_path = $upload_url_path = '';

// The example may listen on another port each time. A real site has one address, in its database.
if (preg_match('/^(localhost|127\.0\.0\.1)(:\d+)?$/D', $_SERVER['HTTP_HOST'] ?? '')) {
    define('WP_HOME', "http://{$_SERVER['HTTP_HOST']}");
    define('WP_SITEURL', WP_HOME);
}

// The example makes no request to any other server.
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);

require_once ABSPATH . 'wp-settings.php';
