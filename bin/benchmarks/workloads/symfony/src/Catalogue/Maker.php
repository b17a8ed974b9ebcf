<?php

declare(strict_types=1);

namespace App\Catalogue;

use Doctrine\ORM\Mapping as ORM;

#[ORM\Entity]
class Maker
{
    public function __construct(
        #[ORM\Id] #[ORM\Column] public int $id,
        #[ORM\Column] public string $name,
    ) {
    }
}
