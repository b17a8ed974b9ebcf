<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Psr7;

use InvalidArgumentException;
use Psr\Http\Message\ServerRequestFactoryInterface;
use Psr\Http\Message\ServerRequestInterface;
use Psr\Http\Message\StreamFactoryInterface;
use Psr\Http\Message\UploadedFileFactoryInterface;
use Psr\Http\Message\UploadedFileInterface;
use Psr\Http\Message\UriInterface;

/**
 * Makes a PSR-7 message of the current request. Its body and its uploads are streams, not copies.
 *
 * @internal
 */
final class RequestReader
{
    private const FORM = '~^(application/x-www-form-urlencoded|multipart/form-data)\s*(;|$)~i';
    private const AUTHORITY = '~^(?<host>\[[0-9a-f:.]+]|[\w.\~-]+)(:(?<port>\d{0,5}))?$~iD';

    public function __construct(
        private readonly ServerRequestFactoryInterface $requests,
        private readonly StreamFactoryInterface $streams,
        private readonly UploadedFileFactoryInterface $uploads,
    ) {
    }

    /** @throws InvalidArgumentException if PSR-7 does not allow what the client sent */
    public function read(): ServerRequestInterface
    {
        $request = $this->requests->createServerRequest($_SERVER['REQUEST_METHOD'], '', $_SERVER);
        $request = $request
            ->withUri($this->uri($request->getUri()))
            ->withProtocolVersion(substr($_SERVER['SERVER_PROTOCOL'], strlen('HTTP/')))
            ->withQueryParams($_GET)
            ->withCookieParams($_COOKIE)
            ->withUploadedFiles(array_map($this->upload(...), $_FILES))
            ->withBody($this->streams->createStreamFromFile('php://input'));
        foreach (getallheaders() as $name => $value) {
            $request = $request->withHeader((string) $name, $value);
        }
        $isForm = $request->getMethod() === 'POST' && preg_match(self::FORM, $request->getHeaderLine('Content-Type'));

        return $isForm ? $request->withParsedBody($_POST) : $request;
    }

    /** Built from its parts: parsed whole, a path that starts with // would become the host. */
    private function uri(UriInterface $empty): UriInterface
    {
        $authority = $_SERVER['HTTP_HOST'] ?? "{$_SERVER['SERVER_NAME']}:{$_SERVER['SERVER_PORT']}";
        if (!preg_match(self::AUTHORITY, $authority, $parts)) {
            throw new InvalidArgumentException('The Host header is not a host and a port');
        }

        return $empty
            ->withScheme(in_array($_SERVER['HTTPS'] ?? '', ['', 'off'], true) ? 'http' : 'https')
            ->withHost($parts['host'])
            ->withPort(($parts['port'] ?? '') === '' ? null : (int) $parts['port'])
            ->withPath(explode('?', $_SERVER['REQUEST_URI'], 2)[0])
            ->withQuery($_SERVER['QUERY_STRING'] ?? '');
    }

    /**
     * For a field such as photos[a][], $_FILES has a tree under each of name, size and so on.
     *
     * @param array<string, mixed> $file
     * @return UploadedFileInterface|array<mixed>
     */
    private function upload(array $file): UploadedFileInterface|array
    {
        if (is_array($file['error'])) {
            $children = [];
            foreach (array_keys($file['error']) as $key) {
                $children[$key] = $this->upload(array_map(static fn (array $tree): mixed => $tree[$key], $file));
            }

            return $children;
        }
        $content = $file['error'] === UPLOAD_ERR_OK
            ? $this->streams->createStreamFromFile($file['tmp_name'])
            : $this->streams->createStream();

        return $this->uploads
            ->createUploadedFile($content, $file['size'], $file['error'], $file['name'], $file['type']);
    }
}
