/** Decides from the outcomes of its requests when a worker is replaced. Runs on its thread. */
package dev.oxphp.engine.recycling;
