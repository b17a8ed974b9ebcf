/**
 * The jar's connections, and the limits on what a client may hold. {@link
 * dev.oxphp.standalone.connection.Listener} puts a gate between each socket and Undertow: one for
 * HTTP/1.1, one for a TLS handshake and one for HTTP/2. The gates keep their accounts in one {@code
 * ConnectionBudget}, which all I/O threads enter.
 */
package dev.oxphp.standalone.connection;
