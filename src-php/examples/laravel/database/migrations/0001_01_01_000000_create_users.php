<?php

declare(strict_types=1);

use Illuminate\Database\Migrations\Migration;
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Hash;
use Illuminate\Support\Facades\Schema;

return new class extends Migration {
    public function up(): void
    {
        Schema::create('users', static function (Blueprint $table): void {
            $table->id();
            $table->string('name')->unique();
            $table->string('password');
            $table->string('note')->default('');
            $table->rememberToken();
        });
        $hash = Hash::make('secret', ['rounds' => 10]);
        DB::table('users')->insert([['name' => 'ann', 'password' => $hash], ['name' => 'bob', 'password' => $hash]]);
    }
};
