/**
 * A worker's thread: it drives one PHP coroutine, chooses which request runs, keeps their deadlines
 * and builds their responses. Other threads only wake, interrupt and watch it.
 */
package dev.oxphp.engine.worker;
