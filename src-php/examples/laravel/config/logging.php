<?php

declare(strict_types=1);

return [
    'default' => 'server',
    'channels' => ['server' => ['driver' => 'errorlog']],
];
