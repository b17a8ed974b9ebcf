<?php

declare(strict_types=1);

namespace App;

use Nyholm\Psr7\Response;
use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\ServerRequestInterface;

/** Stands for any PSR-15 application, such as Slim 4 or Mezzio. */
final class Handler
{
    public function handle(ServerRequestInterface $request): ResponseInterface
    {
        $base = rtrim(dirname($request->getServerParams()['SCRIPT_NAME']), '/');
        $path = rawurldecode(substr($request->getUri()->getPath(), strlen($base)));
        $text = ['Content-Type' => 'text/plain; charset=UTF-8'];

        return match (true) {
            $path === '/' || $path === '' => $this->home(htmlspecialchars($base)),
            $path === '/count' => new Response(200, $text, popen('for n in 1 2 3; do echo $n; sleep 1; done', 'r')),
            $path === '/echo' => new Response(200, ['Content-Type' => 'application/octet-stream'], $request->getBody()),
            str_starts_with($path, '/api/hello/') => $this->hello(substr($path, strlen('/api/hello/'))),
            default => new Response(404, $text, "There is no such page.\n"),
        };
    }

    private function hello(string $name): ResponseInterface
    {
        $json = json_encode(['message' => "Hello, $name!"], JSON_INVALID_UTF8_SUBSTITUTE);

        return new Response(200, ['Content-Type' => 'application/json'], $json);
    }

    private function home(string $base): ResponseInterface
    {
        return new Response(200, ['Content-Type' => 'text/html; charset=UTF-8'], <<<HTML
            <!DOCTYPE html>
            <html lang="en">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>PSR-7 on OxPHP</title>
            <link rel="icon" href="data:,">
            <h1>PSR-7 on OxPHP</h1>
            <ul>
              <li><a href="$base/api/hello/World">A greeting</a> in JSON
              <li><a href="$base/count">A stream</a> of a line each second; watch it with <code>curl -N</code>
              <li><code>POST $base/echo</code> sends the request's body back
            </ul>
            </html>

            HTML);
    }
}
