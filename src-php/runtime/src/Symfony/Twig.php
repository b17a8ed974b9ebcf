<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Symfony;

use Closure;
use OxPHP\Runtime\Internal\Restorers;
use Symfony\Component\DependencyInjection\Container;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Twig\Environment;
use Twig\Extension\CoreExtension;
use Twig\Extension\EscaperExtension;
use Twig\Extension\SandboxExtension;
use Twig\ExtensionSet;
use Twig\Extra\Intl\IntlExtension;
use Twig\Loader\ArrayLoader;
use Twig\Loader\ChainLoader;
use Twig\Loader\FilesystemLoader;

/**
 * Twig as the boot left it. Its own reset keeps a request's choices, and the time zone that the
 * first date was printed in.
 *
 * @internal
 */
final class Twig
{
    /** The properties that a request can choose, or fill by its own time zone. */
    private const CHOICES = [
        Environment::class => [
            'autoReload', 'cache', 'charset', 'debug', 'globals', 'loader', 'originalCache', 'strictVariables',
        ],
        ExtensionSet::class => ['initialized', 'runtimeInitialized'],
        CoreExtension::class => ['dateFormats', 'numberFormat', 'timezone'],
        EscaperExtension::class => ['defaultStrategy'],
        SandboxExtension::class => ['policy', 'sandboxed'],
        IntlExtension::class => ['dateFormatters', 'numberFormatters'],
    ];

    private const LOADERS = [
        ArrayLoader::class => ['templates'],
        ChainLoader::class => ['loaders'],
        FilesystemLoader::class => ['paths'],
    ];

    private const LOADER_CACHES = [
        ChainLoader::class => ['hasSourceCache'],
        FilesystemLoader::class => ['cache', 'errorCache'],
    ];

    /** @var list<Closure(): bool> */
    private readonly array $choices;

    /** @var list<Closure(): bool> */
    private readonly array $loaders;

    /** @var list<Closure(): bool> */
    private readonly array $loaderCaches;

    /** @var Closure(bool, bool): void Takes the request's choices of debug and strict_variables. */
    private readonly Closure $forgetTemplates;

    private function __construct(private readonly Environment $twig)
    {
        $extensions = (fn (): object => $this->extensionSet)->bindTo($twig, Environment::class)();
        $this->choices = Restorers::ofObjects([$twig, $extensions, ...$twig->getExtensions()], self::CHOICES);
        $loaders = self::withNested($twig->getLoader());
        $this->loaders = Restorers::ofObjects($loaders, self::LOADERS);
        $this->loaderCaches = Restorers::ofObjects($loaders, self::LOADER_CACHES);
        $this->forgetTemplates = (function (bool $debug, bool $strictVariables): void {
            // A template's object remembers its parent, which depends on the loader. Its class stays.
            $this->loadedTemplates = [];
            $this->resolvedGlobals = null;
            if ($debug !== $this->isDebug() || $strictVariables !== $this->isStrictVariables()) {
                $this->updateOptionsHash();
            }
        })->bindTo($twig, Environment::class);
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

        return $twig instanceof Environment ? new self($twig) : null;
    }

    public function restore(): void
    {
        if (Restorers::run($this->loaders)) {
            Restorers::run($this->loaderCaches);
        }
        $debug = $this->twig->isDebug();
        $strictVariables = $this->twig->isStrictVariables();
        Restorers::run($this->choices);
        ($this->forgetTemplates)($debug, $strictVariables);
    }

    /** @return list<object> */
    private static function withNested(object $loader): array
    {
        $nested = $loader instanceof ChainLoader ? $loader->getLoaders() : [];

        return array_merge([$loader], ...array_map(self::withNested(...), $nested));
    }
}
