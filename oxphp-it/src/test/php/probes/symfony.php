<?php

// A controller that the tests add to the Symfony example.

namespace App\Controller;

use OxPHP\Server\Worker;
use Symfony\Bundle\FrameworkBundle\Controller\AbstractController;
use Symfony\Component\EventDispatcher\Attribute\AsEventListener;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\HttpKernel\Event\TerminateEvent;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Contracts\Service\ResetInterface;
use Twig\Environment;

final class ProbeController extends AbstractController implements ResetInterface
{
    private static int $inside = 0;
    private ?string $remembered = null;

    #[Route('/probe/{what}')]
    public function probe(string $what, Request $request, Environment $twig): Response
    {
        $user = $this->getUser()?->getUserIdentifier();

        return $this->json(match ($what) {
            'broken' => throw new \RuntimeException('Broken on purpose'),
            'exit' => exit($this->remembered = $user),
            'fatal' => eval('final class Twice {} final class Twice {}'),
            'sleep' => [self::$inside++, usleep(30000), oxphp_usleep(30000), 'inside' => self::$inside--],
            'dirty' => [
                $this->remembered = $user,
                // This one runs after the adapter's own.
                register_shutdown_function(fn () => register_shutdown_function(fn () => $this->remembered = $user)),
                date_default_timezone_set('Asia/Tokyo'),
                setlocale(LC_ALL, 'C.UTF-8'),
            ],
            'state' => [
                'remembered' => $this->remembered,
                'timezone' => date_default_timezone_get(),
                'locale' => setlocale(LC_ALL, '0'),
                'dotenv' => $_SERVER['APP_ENV'],
                'worker_mode' => $this->getParameter('kernel.runtime_mode.worker'),
            ],
            'global' => [
                $request->query->has('set') && $twig->addGlobal('who', $request->query->get('set')),
                'who' => $twig->createTemplate('{{ who ?? "nobody" }}')->render(),
            ],
            'session' => ['file' => is_file(dirname(__DIR__, 2) . '/var/sessions/sess_' . session_id())],
            'client' => ['address' => $request->getClientIp()],
            'worker' => [gc_collect_cycles(), 'heap' => memory_get_usage(), 'since' => Worker::current()->startTime()],
            'terminate' => [],
        });
    }

    #[AsEventListener]
    public function terminate(TerminateEvent $event): void
    {
        if ($event->getRequest()->attributes->get('what') === 'terminate') {
            require $event->getRequest()->query->get('script');
        }
    }

    public function reset(): void
    {
        $this->remembered = null;
    }
}
