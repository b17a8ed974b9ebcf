<?php

// A controller that leaves a user's name in one of Symfony's own services, or says what it finds there.

namespace App\Shop;

use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\HttpFoundation\{JsonResponse, Request};
use Symfony\Component\Security\Core\Authentication\Token\Storage\TokenStorageInterface;
use Twig\Environment;
use Twig\Extension\EscaperExtension;

final class Core
{
    public function __construct(
        private readonly ContainerInterface $container,
        private readonly Environment $twig,
        private readonly TokenStorageInterface $tokens,
    ) {
    }

    public function __invoke(string $what, Request $request): JsonResponse
    {
        $user = $request->query->get('user');
        $stack = $this->container->get('request_stack');
        $context = $this->container->get('router')->getContext();
        $translator = $this->container->get('translator');
        $dispatcher = $this->container->get('event_dispatcher');
        $escaper = $this->twig->getExtension(EscaperExtension::class);
        [$leave, $find] = match ($what) {
            'stack' => [fn () => $stack->push(new Request()), fn () => $stack->getMainRequest()->query->all()],
            'context' => [fn () => $context->setParameter('tenant', $user), $context->getParameters(...)],
            'fallback' => [fn () => $translator->setFallbackLocales([$user]), $translator->getFallbackLocales(...)],
            'hosts' => [fn () => Request::setTrustedHosts([$user, '.*']), Request::getTrustedHosts(...)],
            'escaping' => [fn () => $escaper->setDefaultStrategy($user), fn () => $escaper->getDefaultStrategy('a')],
            'late-login' => [fn () => register_shutdown_function($this->tokens->getToken(...)), fn () => $user],
            'listener' => [
                fn () => $dispatcher->addListener('asked', static fn (object $event) => $event->user = $user),
                fn () => $dispatcher->dispatch((object) [], 'asked'),
            ],
        };
        if ($user) {
            $leave();
        }

        return new JsonResponse(['is' => json_encode($find())]);
    }
}
