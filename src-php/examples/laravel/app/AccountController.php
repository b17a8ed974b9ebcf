<?php

declare(strict_types=1);

namespace App;

use Illuminate\Contracts\View\View;
use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\Auth;
use Illuminate\Support\Facades\Storage;
use Symfony\Component\HttpFoundation\StreamedResponse;

/** A user logs in, and keeps a note in the database and one file on disk. */
final class AccountController
{
    public function __construct(private readonly Request $request)
    {
    }

    public function login(): RedirectResponse
    {
        $credentials = $this->request->validate(['name' => 'required|string', 'password' => 'required|string']);
        $choice = $this->request->validate(['locale' => 'in:en,de,fr']);
        if (!Auth::attempt($credentials)) {
            return to_route('login')->with('notice', 'That was wrong.');
        }
        $this->request->session()->regenerate();
        $this->request->session()->put($choice);

        return to_route('account');
    }

    public function logout(): RedirectResponse
    {
        Auth::logout();
        $this->request->session()->invalidate();
        $this->request->session()->regenerateToken();

        return to_route('home');
    }

    public function show(): View
    {
        return view('account', ['note' => Auth::user()->note, 'hasFile' => Storage::exists($this->path())]);
    }

    public function save(): RedirectResponse
    {
        $input = $this->request->validate(['note' => 'present|string|max:200', 'file' => 'nullable|file']);
        Auth::user()->update($input);
        $this->request->file('file')?->storeAs($this->path());

        return to_route('account')->with('notice', "Saved: {$input['note']}");
    }

    public function download(): StreamedResponse
    {
        abort_unless(Storage::exists($this->path()), 404);

        return response()->streamDownload(function (): void {
            for ($file = Storage::readStream($this->path()); !feof($file); flush()) {
                echo fread($file, 65536);
            }
        }, 'file', ['Content-Type' => 'application/octet-stream']);
    }

    private function path(): string
    {
        return 'uploads/' . Auth::id();
    }
}
