/**
 * One interface to a worker's PHP, {@link dev.oxphp.engine.runtime.Php}, and its two
 * implementations: in a process of its own, and in this JVM. A worker's thread drives its PHP, the
 * supervisor interrupts and kills it, and a thread for each parent process watches for deaths.
 *
 * <p>Jobs and the command line start here too, since no other package may call the C library.
 */
package dev.oxphp.engine.runtime;
