/**
 * Admission, the queue, and how many workers there are. Policy only: it has no thread, no PHP and
 * no clock of its own. Container threads, workers and the supervisor all enter it.
 */
package dev.oxphp.engine.pool;
