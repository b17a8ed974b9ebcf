/** Threads and timing for work that is repeated while an application is deployed. */
package dev.oxphp.engine.background;
