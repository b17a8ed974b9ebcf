<?php

declare(strict_types=1);

namespace App\Controller;

use Symfony\Component\HttpFoundation\JsonResponse;
use Symfony\Component\HttpKernel\Attribute\AsController;
use Symfony\Component\Routing\Attribute\Route;

#[AsController]
final class ApiController
{
    private int $statusCalls = 0;

    #[Route('/api/hello/{name}', name: 'hello', methods: ['GET'])]
    public function hello(string $name): JsonResponse
    {
        return new JsonResponse(['message' => "Hello, $name!"]);
    }

    /** In worker mode this service outlives the request, so its count of calls goes up. */
    #[Route('/api/status', name: 'status', methods: ['GET'])]
    public function status(): JsonResponse
    {
        $opcache = opcache_get_status(false);

        return new JsonResponse([
            'sapi' => PHP_SAPI,
            'opcache' => $opcache['opcache_enabled'] ?? false,
            'jit' => $opcache['jit']['on'] ?? false,
            'worker' => function_exists('oxphp_worker_id') ? oxphp_worker_id() : null,
            'calls_since_boot' => ++$this->statusCalls,
        ]);
    }
}
