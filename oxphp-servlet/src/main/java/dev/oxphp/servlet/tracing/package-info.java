/**
 * Reports requests to OpenTelemetry. A WAR need not have its API, so only {@code Tracing} is loaded
 * without it, and a request that is not traced has null in the place of all else here.
 *
 * <p>Container threads, workers' threads and beans' threads all enter. Spans get names, classes and
 * codes, and never a value or an exception's message, unless PHP puts it into a span of its own.
 */
package dev.oxphp.servlet.tracing;
