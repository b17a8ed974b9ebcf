/**
 * {@link dev.oxphp.servlet.PhpServlet}, the one supported Java type. The public types of all other
 * {@code dev.oxphp} packages are internal and may change in any release.
 */
package dev.oxphp.servlet;
