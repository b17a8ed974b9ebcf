<?php

declare(strict_types=1);

use Illuminate\Support\Facades\Route;

Route::get('/hello/{name}', static fn (string $name): array => ['message' => "Hello, $name!"])->name('hello');
