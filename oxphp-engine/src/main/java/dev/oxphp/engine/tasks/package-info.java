/**
 * Async tasks as bytes: their queue, who may await them, and when an await is over. Workers and
 * async threads both enter {@link dev.oxphp.engine.tasks.TaskQueue}; the rest belongs to the thread
 * of the request that dispatched.
 */
package dev.oxphp.engine.tasks;
