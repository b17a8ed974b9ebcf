<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Internal;

use Closure;

/**
 * Makes closures that put properties back, private ones too, faster than reflection would.
 *
 * @internal
 */
final class Restorers
{
    /**
     * @param array<mixed> $objects
     * @param array<class-string, list<string>> $properties
     * @return list<Closure(): bool> each puts back one object's properties, and says if they had changed
     */
    public static function ofObjects(array $objects, array $properties): array
    {
        $restorers = [];
        foreach ($objects as $object) {
            foreach ($properties as $class => $names) {
                if (!$object instanceof $class) {
                    continue;
                }
                $all = (fn (): array => get_object_vars($this))->bindTo($object, $class)();
                $saved = array_intersect_key($all, array_flip($names));
                $restorers[] = (function () use ($saved): bool {
                    $changed = false;
                    foreach ($saved as $name => $value) {
                        if ($this->$name !== $value) {
                            $this->$name = $value;
                            $changed = true;
                        }
                    }

                    return $changed;
                })->bindTo($object, $class);
            }
        }

        return $restorers;
    }

    /**
     * @param class-string $class
     * @param array<string, mixed> $values
     * @return Closure(): void
     */
    public static function ofStatics(string $class, array $values): Closure
    {
        return Closure::bind(static function () use ($values): void {
            foreach ($values as $name => $value) {
                self::${$name} = $value;
            }
        }, null, $class);
    }

    /** @param list<Closure(): bool> $restorers */
    public static function run(array $restorers): bool
    {
        $changed = false;
        foreach ($restorers as $restore) {
            $changed = $restore() || $changed;
        }

        return $changed;
    }
}
