@extends('layout')

@section('title', 'Log in')

@section('body')
  <p>The users are ann and bob, and the password is secret.</p>
  <form method="post" action="{{ route('login') }}">
    @csrf
    <label>Name <input name="name" autocomplete="username" required></label>
    <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
    <label>Language
      <select name="locale">
        <option value="en">English</option>
        <option value="de">Deutsch</option>
        <option value="fr">Français</option>
      </select>
    </label>
    <button>Log in</button>
  </form>
@endsection
