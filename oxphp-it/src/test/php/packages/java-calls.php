<?php

// An object that Java may call, and what a page does to have it called.

use OxPHP\Jakarta\{Bean, Service};

Service::expose('service', new class {
    public function run(string $code): string
    {
        return eval($code);
    }
});

/** Java calls twice after this request, and then makes the folder. With no code, gives its outcome. */
function callsFromJava(?string $code, ?string $folder): string
{
    $caller = Bean::named('caller');
    if ($code === null) {
        return $caller->outcome('calls');
    }
    $caller->start('calls', 'twice', $code);
    $caller->whenDone('calls', $folder);

    return 'started';
}
