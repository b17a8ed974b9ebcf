<?php

declare(strict_types=1);

namespace App;

use Symfony\Component\EventDispatcher\Attribute\AsEventListener;
use Symfony\Component\HttpKernel\Event\RequestEvent;
use Symfony\Component\Security\Http\Event\LoginSuccessEvent;

/** Keeps the language that a user chose when logging in. */
final class Language
{
    #[AsEventListener]
    public function remember(LoginSuccessEvent $event): void
    {
        $chosen = $event->getRequest()->request->get('locale');
        if (in_array($chosen, ['de', 'fr'], true)) {
            $event->getRequest()->getSession()->set('locale', $chosen);
        }
    }

    /** Runs before Symfony hands the request's locale to the translator. */
    #[AsEventListener(priority: 20)]
    public function apply(RequestEvent $event): void
    {
        $request = $event->getRequest();
        if ($request->hasPreviousSession() && $request->getSession()->has('locale')) {
            $request->setLocale($request->getSession()->get('locale'));
        }
    }
}
