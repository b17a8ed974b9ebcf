<?php

declare(strict_types=1);

namespace OxPHP\Runtime\Symfony;

use OxPHP\Runtime\Internal\KernelLoop;
use Symfony\Component\HttpKernel\HttpKernelInterface;
use Symfony\Component\Runtime\RunnerInterface;
use Symfony\Component\Runtime\SymfonyRuntime;

/**
 * Makes an application's own public/index.php the worker script. Name it in APP_RUNTIME.
 *
 * Outside worker mode it is Symfony's ordinary runtime.
 */
class Runtime extends SymfonyRuntime
{
    public function getRunner(?object $application): RunnerInterface
    {
        if ($application instanceof HttpKernelInterface && KernelLoop::isAvailable()) {
            // Symfony's parameter kernel.runtime_mode.worker comes from this.
            $_SERVER['APP_RUNTIME_MODE'] = $_ENV['APP_RUNTIME_MODE'] = 'web=1&worker=1';

            return new KernelRunner($application);
        }

        return parent::getRunner($application);
    }
}
