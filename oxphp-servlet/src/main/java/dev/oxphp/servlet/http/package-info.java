/** HTTP's rules for what crosses the wire. Free of servlet types; any thread may enter. */
package dev.oxphp.servlet.http;
