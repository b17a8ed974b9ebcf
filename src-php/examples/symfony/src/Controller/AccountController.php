<?php

declare(strict_types=1);

namespace App\Controller;

use Symfony\Bundle\FrameworkBundle\Controller\AbstractController;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\HttpFoundation\StreamedResponse;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Component\Security\Http\Authentication\AuthenticationUtils;

/** A user logs in, and keeps a note in the session and one file on disk. */
final class AccountController extends AbstractController
{
    #[Route('/login', name: 'login', methods: ['GET', 'POST'])]
    public function login(AuthenticationUtils $attempts): Response
    {
        return $this->render('login.html.twig', ['failed' => $attempts->getLastAuthenticationError() !== null]);
    }

    #[Route('/account', name: 'account', methods: ['GET'])]
    public function show(Request $request): Response
    {
        return $this->render('account.html.twig', [
            'note' => $request->getSession()->get('note'),
            'has_file' => is_file($this->path()),
        ]);
    }

    #[Route('/account', name: 'save', methods: ['POST'])]
    public function save(Request $request): Response
    {
        if (!$this->isCsrfTokenValid('account', $request->request->getString('_token'))) {
            return new Response('The form has expired.', Response::HTTP_FORBIDDEN);
        }
        $note = $request->request->getString('note');
        $request->getSession()->set('note', $note);
        $request->files->get('file')?->move(dirname($this->path()), basename($this->path()));
        $this->addFlash('notice', "Saved: $note");

        return $this->redirectToRoute('account');
    }

    #[Route('/account/file', name: 'file', methods: ['GET'])]
    public function download(): Response
    {
        if (!is_file($this->path())) {
            throw $this->createNotFoundException();
        }

        return new StreamedResponse(function (): void {
            for ($file = fopen($this->path(), 'r'); !feof($file); flush()) {
                echo fread($file, 65536);
            }
        }, headers: ['Content-Type' => 'application/octet-stream', 'Content-Disposition' => 'attachment']);
    }

    private function path(): string
    {
        return "{$this->getParameter('kernel.project_dir')}/var/uploads/{$this->getUser()->getUserIdentifier()}";
    }
}
