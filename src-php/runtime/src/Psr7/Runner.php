<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Psr7;

use Closure;
use InvalidArgumentException;
use OxPHP\Runtime\Internal\KernelLoop;
use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\ServerRequestFactoryInterface;
use Psr\Http\Message\StreamFactoryInterface;
use Psr\Http\Message\StreamInterface;
use Psr\Http\Message\UploadedFileFactoryInterface;

/**
 * Gives each request to a handler as a PSR-7 message, and sends the response that it returns.
 *
 * Outside worker mode it answers the one request.
 */
final class Runner
{
    private const CHUNK_BYTES = 65536;

    private readonly Closure $handler;
    private readonly RequestReader $reader;

    /** @param callable|object $handler a function of the request, or an object with handle(), as in PSR-15 */
    public function __construct(
        callable|object $handler,
        ServerRequestFactoryInterface $requests,
        StreamFactoryInterface $streams,
        UploadedFileFactoryInterface $uploads,
    ) {
        $this->handler = match (true) {
            is_object($handler) && method_exists($handler, 'handle') => $handler->handle(...),
            is_callable($handler) => $handler(...),
            default => throw new InvalidArgumentException(
                'The handler must be callable or have a method handle(), but it is ' . get_debug_type($handler)
            ),
        };
        $this->reader = new RequestReader($requests, $streams, $uploads);
    }

    public function run(): void
    {
        if (KernelLoop::isAvailable()) {
            oxphp_worker($this->serve(...));
        } else {
            $this->serve();
        }
    }

    private function serve(): void
    {
        try {
            $request = $this->reader->read();
        } catch (InvalidArgumentException) {
            header('Content-Type: text/plain', true, 400);
            echo "The request has an invalid host or header.\n";

            return;
        }
        $this->send(($this->handler)($request));
    }

    private function send(ResponseInterface $response): void
    {
        foreach ($response->getHeaders() as $name => $values) {
            // Cookies add to those of session_start(). Any other header replaces PHP's own.
            $replace = strcasecmp((string) $name, 'Set-Cookie') !== 0;
            foreach ($values as $value) {
                header("$name: $value", $replace);
                $replace = false;
            }
        }
        // Last, because PHP changes the status when it sees Location or WWW-Authenticate.
        $status = $response->getStatusCode();
        header(rtrim("HTTP/{$response->getProtocolVersion()} $status {$response->getReasonPhrase()}"), true, $status);

        if ($_SERVER['REQUEST_METHOD'] !== 'HEAD') {
            $this->sendBody($response->getBody());
        }
    }

    private function sendBody(StreamInterface $body): void
    {
        // A pipe or a generator is made as it is read, so its client gets each piece at once.
        $live = !$body->isSeekable();
        if (!$live) {
            $body->rewind();
        }
        while (!$body->eof()) {
            echo $body->read(self::CHUNK_BYTES);
            if ($live) {
                if (ob_get_level() > 0) {
                    ob_flush();
                }
                flush();
            }
        }
    }
}
