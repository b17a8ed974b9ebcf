@extends('layout')

@section('title', 'Account')

@section('body')
  <form method="post" action="{{ route('account') }}" enctype="multipart/form-data">
    @csrf
    <label>Note <input name="note" value="{{ $note }}"></label>
    <label>File <input name="file" type="file"></label>
    <button>Save</button>
  </form>
  @if ($hasFile)
    <p><a href="{{ route('file') }}">Download your file</a></p>
  @endif
  <form method="post" action="{{ route('logout') }}">
    @csrf
    <button>Log out</button>
  </form>
@endsection
