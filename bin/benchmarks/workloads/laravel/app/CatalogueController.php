<?php

declare(strict_types=1);

namespace App;

use Illuminate\Contracts\View\View;
use Illuminate\Http\Request;

final class CatalogueController
{
    public function __invoke(Request $request): View
    {
        return view('catalogue', [
            'visits' => $request->session()->increment('visits'),
            'products' => Product::with('maker')->orderBy('id')->limit(20)->get(),
        ]);
    }
}
