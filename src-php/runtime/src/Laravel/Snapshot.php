<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Laravel;

use ArrayObject;
use Closure;
use DateTimeInterface;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Eloquent\Relations\Relation;
use Illuminate\Foundation\Application;
use Illuminate\Http\Resources\Json\JsonResource;
use Illuminate\Pagination\AbstractPaginator;
use Illuminate\Queue\Queue;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Number;
use Illuminate\View\Component;
use ReflectionClass;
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
    /**
     * The classes with static state that requests change. A model that boots in a request adds
     * listeners, which the reset takes away, so it must count as not booted again too.
     */
    private const WITH_STATICS = [
        AbstractPaginator::class,
        Component::class,
        Facade::class,
        JsonResource::class,
        Model::class,
        Number::class,
        Queue::class,
        Relation::class,
    ];

    /** @var array<int, array{object, array<string, mixed>}> By object id. */
    private array $objects = [];

    /** @var list<array{ReflectionProperty, mixed}> */
    private array $statics = [];

    /** @var array<class-string, Closure> */
    private array $writers = [];

    public function __construct(Application $app)
    {
        $this->record($app);
        foreach (array_filter(self::WITH_STATICS, class_exists(...)) as $class) {
            foreach ((new ReflectionClass($class))->getProperties(ReflectionProperty::IS_STATIC) as $property) {
                $this->statics[] = [$property, $property->getValue()];
                $this->record($property->getValue());
            }
        }
    }

    public function restore(): void
    {
        foreach ($this->objects as [$object, $saved]) {
            // Cheap: PHP does not look inside two arrays that are still the same one.
            if ((array) $object !== $saved) {
                $this->restoreObject($object, $saved);
            }
        }
        foreach ($this->statics as [$property, $saved]) {
            $property->setValue(null, $saved);
        }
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

        return false;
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
