/**
 * Starts the containers, deploys fixtures and talks to them. Tests extend {@link
 * dev.oxphp.it.harness.PhpTest} and run one at a time; only the client ({@link
 * dev.oxphp.it.harness.App} and its requests) may be used from several threads.
 */
package dev.oxphp.it.harness;
