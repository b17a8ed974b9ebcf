<?php

declare(strict_types=1);

namespace App;

use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Eloquent\Relations\BelongsTo;

final class Product extends Model
{
    protected $table = 'product';

    public function maker(): BelongsTo
    {
        return $this->belongsTo(Maker::class);
    }
}
