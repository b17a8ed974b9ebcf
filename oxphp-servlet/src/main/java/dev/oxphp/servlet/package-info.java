/**
 * The supported Java types: {@link dev.oxphp.servlet.PhpServlet} and {@link
 * dev.oxphp.servlet.PhpCallable}. The public types of all other {@code dev.oxphp} packages are
 * internal and may change in any release.
 */
package dev.oxphp.servlet;
