<?php

declare(strict_types=1);

namespace App\Controller;

use App\Catalogue\Product;
use Doctrine\ORM\EntityManager;
use Symfony\Bundle\FrameworkBundle\Controller\AbstractController;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\Routing\Attribute\Route;

final class CatalogueController extends AbstractController
{
    #[Route('/catalogue', name: 'catalogue', methods: ['GET'])]
    public function __invoke(Request $request, EntityManager $entities): Response
    {
        $session = $request->getSession();
        $session->set('visits', $visits = $session->get('visits', 0) + 1);
        $products = $entities->createQuery('SELECT p, m FROM ' . Product::class . ' p JOIN p.maker m ORDER BY p.id')
            ->setMaxResults(20)
            ->getResult();

        return $this->render('catalogue.html.twig', ['visits' => $visits, 'products' => $products]);
    }
}
