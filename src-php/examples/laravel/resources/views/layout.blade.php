<!DOCTYPE html>
<html lang="{{ app()->getLocale() }}">
<head>
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>@yield('title')</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="{{ asset('style.css') }}">
</head>
<body>
  <nav>
    {{ __('Hello') }}, {{ auth()->user()->name ?? 'guest' }}!
    <a href="{{ route('home') }}">Home</a> <a href="{{ route('account') }}">Account</a>
  </nav>
  <h1>@yield('title')</h1>
  @if (session('notice'))
    <p role="status">{{ session('notice') }}</p>
  @endif
  @foreach (session('errors')?->all() ?? [] as $error)
    <p role="alert">{{ $error }}</p>
  @endforeach
  @yield('body')
</body>
</html>
