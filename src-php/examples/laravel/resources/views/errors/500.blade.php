@extends('layout')

@section('title', 'An Error Occurred')
