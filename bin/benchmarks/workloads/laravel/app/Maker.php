<?php

declare(strict_types=1);

namespace App;

use Illuminate\Database\Eloquent\Model;

final class Maker extends Model
{
    protected $table = 'maker';
}
