package dev.oxphp.engine.runtime;

/** The PHP that runs. OPcache and the JIT are as they came up, whatever php.ini asked for. */
public record PhpBuild(String version, boolean opcache, boolean jit) {}
