<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Symfony;

use Closure;
use OxPHP\Runtime\Internal\Restorers;
use ReflectionFunction;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\EventDispatcher\Debug\TraceableEventDispatcher;
use Symfony\Component\EventDispatcher\EventDispatcher;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\Routing\RequestContext;
use Symfony\Component\Routing\RequestContextAwareInterface;
use Symfony\Component\Security\Http\Firewall\ContextListener;

/**
 * What a request can leave in Symfony's own services, and Symfony's reset keeps.
 *
 * @internal
 */
final class CoreServices
{
    private const PROPERTIES = [
        RequestStack::class => ['requests'],
        RequestContext::class => ['parameters'],
    ];

    /** @var list<Closure(): bool> */
    private readonly array $restorers;

    private readonly ?object $translator;

    /** @var list<string> */
    private readonly array $fallbackLocales;

    /** @var Closure(): int */
    private readonly Closure $countListeners;

    private readonly int $listeners;

    public function __construct(ContainerInterface $container)
    {
        $find = static fn (string $id): ?object => $container->has($id) ? $container->get($id) : null;
        $router = $find('router');
        $context = $router instanceof RequestContextAwareInterface ? $router->getContext() : null;
        $this->restorers = Restorers::ofObjects([$find('request_stack'), $context], self::PROPERTIES);

        $translator = $find('translator');
        $this->translator = $translator && method_exists($translator, 'getFallbackLocales') ? $translator : null;
        $this->fallbackLocales = $this->translator?->getFallbackLocales() ?? [];

        $this->countListeners = self::counterOf($find('event_dispatcher'));
        $this->listeners = ($this->countListeners)();
    }

    public function restore(): void
    {
        Restorers::run($this->restorers);
        if ($this->translator && $this->translator->getFallbackLocales() !== $this->fallbackLocales) {
            $this->translator->setFallbackLocales($this->fallbackLocales);
        }
    }

    /**
     * A listener that a request added may hold its user, and would run for others. It can't just be
     * removed, since a service that adds one may remember that it has.
     */
    public function haveListenersChanged(): bool
    {
        return ($this->countListeners)() !== $this->listeners;
    }

    /** @return Closure(): int which, unlike getListeners(), creates none of them */
    private static function counterOf(?object $dispatcher): Closure
    {
        while ($dispatcher instanceof TraceableEventDispatcher) {
            $dispatcher = (fn (): object => $this->dispatcher)->bindTo($dispatcher, TraceableEventDispatcher::class)();
        }
        if (!$dispatcher instanceof EventDispatcher) {
            return static fn (): int => 0;
        }

        return (function (): int {
            $count = 0;
            foreach ($this->listeners as $byPriority) {
                foreach ($byPriority as $listeners) {
                    foreach ($listeners as $listener) {
                        // A lazy firewall that is first asked after the response leaves this one, for any user.
                        $count += (int) !($listener instanceof Closure
                            && (new ReflectionFunction($listener))->getClosureThis() instanceof ContextListener);
                    }
                }
            }

            return $count;
        })->bindTo($dispatcher, EventDispatcher::class);
    }
}
