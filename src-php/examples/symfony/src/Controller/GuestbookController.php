<?php

declare(strict_types=1);

namespace App\Controller;

use App\Guestbook;
use Symfony\Bundle\FrameworkBundle\Controller\AbstractController;
use Symfony\Component\Form\Extension\Core\Type\TextareaType;
use Symfony\Component\Form\Extension\Core\Type\TextType;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Component\Validator\Constraints\Length;
use Symfony\Component\Validator\Constraints\NotBlank;

final class GuestbookController extends AbstractController
{
    #[Route('/', name: 'guestbook', methods: ['GET', 'POST'])]
    public function __invoke(Request $request, Guestbook $guestbook): Response
    {
        $session = $request->getSession();
        $form = $this->createFormBuilder(['name' => $session->get('name')])
            ->setAction($this->generateUrl('guestbook'))
            ->add('name', TextType::class, ['constraints' => [new NotBlank(), new Length(max: 60)]])
            ->add('message', TextareaType::class, ['constraints' => [new NotBlank(), new Length(max: 500)]])
            ->getForm()
            ->handleRequest($request);

        if ($form->isSubmitted() && $form->isValid()) {
            ['name' => $name, 'message' => $message] = $form->getData();
            $guestbook->add($name, $message);
            $session->set('name', $name);
            $this->addFlash('notice', "Thank you, $name.");

            return $this->redirectToRoute('guestbook', status: Response::HTTP_SEE_OTHER);
        }

        return $this->render('guestbook.html.twig', ['form' => $form, 'entries' => $guestbook->latest()]);
    }
}
