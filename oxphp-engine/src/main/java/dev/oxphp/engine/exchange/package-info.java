/**
 * What a web server hands to the engine and gets back, free of any container's types.
 *
 * <p>A container thread builds the request, a worker thread produces the response, and any thread
 * may send it. Header text is ISO-8859-1, one character for each byte on the wire.
 */
package dev.oxphp.engine.exchange;
