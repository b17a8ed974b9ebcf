<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Symfony;

use Symfony\Component\DependencyInjection\Container;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Twig\Environment;

/**
 * Twig's globals as they are configured. Its own reset keeps one that a request added before the
 * first template was rendered, value and all.
 *
 * @internal
 */
final class TwigGlobals
{
    /** @param array<string, mixed> $configured */
    private function __construct(private readonly Environment $twig, private readonly array $configured)
    {
    }

    /** Null for an application without Twig. */
    public static function of(ContainerInterface $container): ?self
    {
        if (!$container instanceof Container || !$container->has('error_controller')) {
            return null;
        }
        // The service is private, but the error pages need it.
        $container->get('error_controller');
        $twig = (fn (): mixed => $this->privates['twig'] ?? $this->services['twig'] ?? null)->call($container);

        return $twig instanceof Environment ? new self($twig, (fn (): array => $this->globals)->call($twig)) : null;
    }

    /** An added name stays, as null, because Twig refuses new names once it has rendered. */
    public function restore(): void
    {
        $configured = $this->configured;
        (fn (): array => $this->globals = $configured + array_fill_keys(array_keys($this->globals), null))
            ->bindTo($this->twig, Environment::class)();
    }
}
