<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use Closure;
use OxPHP\Runtime\Internal\Restorers;
use ReflectionClass;
use ReflectionProperty;

/**
 * The static properties of the framework's classes: as the boot left them, or as they are declared
 * if the class is loaded later. Those of other classes are left alone, because they often note
 * what can't be undone, such as that a stream wrapper is registered.
 *
 * Caches go back too. A model that boots in a request adds listeners, which the reset takes away,
 * so it must count as not booted again; and any cache may grow with a client's text.
 *
 * @internal
 */
final class Statics
{
    /** @var array<class-string, array<string, mixed>> By class and name. */
    private array $saved = [];

    /** @var array<class-string, Closure(): void> Each puts back one class's. */
    private array $restorers = [];

    /** @var array<string, true> The classes that were asked for since the last restore. */
    private array $wanted = [];

    public function __construct()
    {
        foreach (array_filter(get_declared_classes(), Coverage::isFrameworkClass(...)) as $class) {
            $values = [];
            foreach (self::propertiesOf($class) as $property) {
                if ($property->isInitialized()) {
                    $values[$property->name] = $property->getValue();
                }
            }
            $this->save($class, $values);
        }
        spl_autoload_register($this->notice(...), prepend: true);
    }

    /** @return list<mixed> */
    public function values(): array
    {
        return array_merge(...array_map(array_values(...), array_values($this->saved)));
    }

    public function restore(): void
    {
        foreach ($this->wanted as $class => $_) {
            $values = [];
            foreach (class_exists($class, false) ? self::propertiesOf($class) : [] as $property) {
                if ($property->hasDefaultValue()) {
                    $values[$property->name] = $property->getDefaultValue();
                }
            }
            $this->save($class, $values);
        }
        $this->wanted = [];
        foreach ($this->restorers as $restore) {
            $restore();
        }
    }

    /** @param array<string, mixed> $values */
    private function save(string $class, array $values): void
    {
        if ($values) {
            $this->saved[$class] = $values;
            $this->restorers[$class] = Restorers::ofStatics($class, $values);
        }
    }

    private function notice(string $class): void
    {
        if (Coverage::isFrameworkClass($class)) {
            $this->wanted[$class] = true;
        }
    }

    /** @return array<ReflectionProperty> */
    private static function propertiesOf(string $class): array
    {
        $reflection = new ReflectionClass($class);

        return array_filter(
            $reflection->getProperties(ReflectionProperty::IS_STATIC),
            static fn (ReflectionProperty $property): bool => $property->class === $reflection->name,
        );
    }
}
