<?php

// An application with Doctrine's ORM and Monolog, and a controller that leaves state in both.

namespace App\Shop;

use Doctrine\ORM\EntityManagerInterface;
use Doctrine\ORM\Mapping as ORM;
use Doctrine\ORM\Query\Filter\SQLFilter;
use Doctrine\ORM\Tools\SchemaTool;
use Monolog\Handler\{BufferHandler, StreamHandler};
use Monolog\Logger;
use OxPHP\Server\Worker;
use Symfony\Component\HttpFoundation\{JsonResponse, Request};

#[ORM\Entity]
class Note
{
    #[ORM\Id, ORM\Column]
    public string $owner;

    #[ORM\Column]
    public string $text;
}

#[ORM\Entity]
class Folder
{
    #[ORM\Id, ORM\Column]
    public int $id;

    #[ORM\ManyToOne(fetch: 'EAGER'), ORM\JoinColumn(referencedColumnName: 'owner')]
    public ?Note $note;
}

final class OwnerFilter extends SQLFilter
{
    public function addFilterConstraint(ORM\ClassMetadata $entity, string $alias): string
    {
        return $entity->name === Note::class ? "$alias.owner = {$this->getParameter('owner')}" : '';
    }
}

final class Controller
{
    public static self $instance;

    public function __construct(
        private readonly EntityManagerInterface $manager,
        private readonly Logger $log,
        private readonly string $logFile,
    ) {
        self::$instance = $this;
    }

    public static function answer(string $what, array $query = []): mixed
    {
        return json_decode((self::$instance)($what, new Request($query))->getContent())->is;
    }

    public function __invoke(string $what, Request $request): JsonResponse
    {
        $manager = $this->manager;
        $database = $manager->getConnection();
        if (!$database->createSchemaManager()->tablesExist(['Note'])) {
            $entities = array_map($manager->getClassMetadata(...), [Note::class, Folder::class]);
            (new SchemaTool($manager))->createSchema($entities);
            $rows = "('ann', 'apples'), ('bob', 'bananas'), ('all', 'hello')";
            $database->executeStatement("INSERT INTO Note VALUES $rows");
            $database->executeStatement("INSERT INTO Folder VALUES (1, 'ann')");
        }
        $user = $request->query->get('user');
        $notes = $manager->getRepository(Note::class);
        $folders = $manager->getRepository(Folder::class);
        $filters = $manager->getFilters();
        if ($request->query->has('filter')) {
            $filters->getFilter('owner')->setParameter('owner', $user);
        }
        $scribble = static fn () => $database->executeStatement("UPDATE Note SET text = 'uncommitted'");

        return new JsonResponse(['is' => match ($what) {
            'notes' => implode(',', array_column($notes->findBy([], ['owner' => 'ASC']), 'text')),
            'edit' => $notes->find('all')->text = "draft of $user",
            'disable' => (bool) $filters->disable('owner'),
            'suspend' => (bool) $filters->suspend('owner'),
            // A persister has one text of SQL for queries with a limit, and one for those without.
            'folder' => [$folders->findBy(['id' => 2], limit: 1), $folders->findAll()[0]->note?->text],
            'begin' => [$database->beginTransaction(), $database->beginTransaction(), $scribble()],
            'begin-on-pdo' => [$database->getNativeConnection()->beginTransaction(), $scribble()],
            'push' => [
                $this->log->pushProcessor(static fn ($record) => $record->with(extra: ['user' => $user])) && true,
                $this->log->pushHandler(new BufferHandler(new StreamHandler($this->logFile . $user))) && true,
            ],
            'log' => $this->log->info($request->query->get('text')),
            'exit' => exit($this->log->info($request->query->get('text')) ?? 'left'),
            'logged' => is_file($this->logFile . $user) ? file_get_contents($this->logFile . $user) : '',
            'env' => $_ENV['APP_ENV'] . ',' . ($_ENV['TENANT'] ??= $user),
            'java' => callsFromJava($request->query->get('code'), $request->query->get('folder')),
            'worker' => (string) Worker::current()->startTime(),
        }]);
    }
}
