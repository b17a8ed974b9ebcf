/**
 * What crosses between PHP and Java: its bytes, and the Java types that it comes from or is given.
 * {@code jakarta/wire.c} is PHP's half.
 *
 * <p>It has no threads. Workers' threads, bean threads and PHP's Java callers all enter it.
 */
package dev.oxphp.servlet.values;
