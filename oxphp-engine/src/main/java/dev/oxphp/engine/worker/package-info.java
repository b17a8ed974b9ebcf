/**
 * The threads that run PHP, for requests or for async tasks. Each drives one coroutine, chooses
 * which call runs, keeps their deadlines and builds their responses. Other threads only wake,
 * interrupt and watch them.
 */
package dev.oxphp.engine.worker;
