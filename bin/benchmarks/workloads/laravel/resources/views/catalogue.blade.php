@extends('layout')

@section('title', 'Catalogue')

@section('body')
  <p>Visit {{ $visits }}</p>
  @foreach ($products as $product)
    <p>
      <a href="{{ route('hello', $product->id) }}">{{ $product->name }}</a>
      by {{ $product->maker->name }}: {{ number_format($product->cents / 100, 2) }}
    </p>
  @endforeach
@endsection
