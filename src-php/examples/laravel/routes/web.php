<?php

declare(strict_types=1);

use App\AccountController;
use Illuminate\Support\Facades\Route;

Route::view('/', 'home')->name('home');
Route::view('/login', 'login')->name('login');
Route::post('/login', [AccountController::class, 'login']);

Route::middleware('auth')->group(static function (): void {
    Route::get('/account', [AccountController::class, 'show'])->name('account');
    Route::post('/account', [AccountController::class, 'save']);
    Route::get('/account/file', [AccountController::class, 'download'])->name('file');
    Route::post('/logout', [AccountController::class, 'logout'])->name('logout');
});
