/**
 * The boundary to the native runtime: loading it, starting PHP once in the JVM, and exchanging
 * frames with a worker's coroutine. A {@link dev.oxphp.engine.runtime.Coroutine} belongs to the
 * thread that made it.
 */
package dev.oxphp.engine.runtime;
