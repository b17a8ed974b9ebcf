/** Notices changes to the files of {@code WORKER_WATCH}, on a thread of its own. */
package dev.oxphp.engine.watch;
