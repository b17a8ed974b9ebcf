@extends('layout')

@section('title', config('app.name'))

@section('body')
  <p>Laravel {{ app()->version() }} on PHP {{ PHP_VERSION }}.</p>
  <footer>JSON: <a href="{{ route('hello', 'World') }}">a greeting</a></footer>
@endsection
