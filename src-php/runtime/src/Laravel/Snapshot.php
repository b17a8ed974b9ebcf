<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use ArrayObject;
use Closure;
use DateTimeInterface;
use Illuminate\Foundation\Application;
use Monolog\Logger;
use ReflectionProperty;

/**
 * The state of a booted application: the properties of every Laravel object that it leads to.
 *
 * Restoring them forgets the services that a request resolved, and its changes to the others. The
 * objects stay the same ones, so a closure or a service that holds the container never holds a
 * stale copy of it. Objects of other libraries are left alone, since their state may mirror
 * something that can't be put back, such as a socket.
 *
 * @internal
 */
final class Snapshot
{
    /** @var array<int, array{object, array<string, mixed>}> By object id. */
    private array $objects = [];

    private readonly Statics $statics;

    /** @var array<class-string, Closure> */
    private array $writers = [];

    public function __construct(Application $app)
    {
        $this->statics = new Statics();
        $this->record([$app, $this->statics->values()]);
    }

    public function restore(): void
    {
        foreach ($this->objects as [$object, $saved]) {
            // Cheap: PHP does not look inside two arrays that are still the same one.
            if ((array) $object !== $saved) {
                $this->restoreObject($object, $saved);
            }
        }
        $this->statics->restore();
    }

    private function record(mixed $value): void
    {
        if (is_array($value)) {
            foreach ($value as $element) {
                $this->record($element);
            }
        } elseif (is_object($value) && !isset($this->objects[spl_object_id($value)]) && self::isLaravels($value)) {
            // Copied one by one, so that a property that is a reference is saved as its value.
            $properties = array_map(static fn (mixed $property): mixed => $property, (array) $value);
            $this->objects[spl_object_id($value)] = [$value, $properties];
            $this->record($properties);
        }
    }

    private static function isLaravels(object $object): bool
    {
        foreach ([$object::class, ...class_parents($object)] as $class) {
            if (str_starts_with($class, 'Illuminate\\')) {
                // An array cast does not give the properties of one of PHP's own classes.
                return !$object instanceof ArrayObject && !$object instanceof DateTimeInterface;
            }
        }

        // A log channel is only a list of handlers and processors.
        return $object instanceof Logger;
    }

    /** @param array<string, mixed> $saved */
    private function restoreObject(object $object, array $saved): void
    {
        $now = (array) $object;
        foreach ($saved + $now as $key => $value) {
            if (array_key_exists($key, $saved) && array_key_exists($key, $now) && $now[$key] === $value) {
                continue;
            }
            // The key is "name", "\0*\0name" if it is protected, or "\0Class\0name" if it is private.
            $parts = explode("\0", (string) $key);
            $name = array_pop($parts);
            $owner = implode("\0", array_slice($parts, 1));
            $scope = $owner === '' || $owner === '*' ? $object::class : $owner;
            ($this->writers[$scope] ??= self::writer($scope))($object, $name, array_key_exists($key, $saved), $value);
        }
    }

    private static function writer(string $scope): Closure
    {
        $write = static function (object $object, string $name, bool $wasSet, mixed $value) use ($scope): void {
            if ($wasSet) {
                $object->$name = $value;
            } elseif (!property_exists($scope, $name) || !(new ReflectionProperty($scope, $name))->isReadOnly()) {
                unset($object->$name);
            }
        };

        return Closure::bind($write, null, $scope);
    }
}
