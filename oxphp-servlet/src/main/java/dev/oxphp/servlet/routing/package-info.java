/**
 * From a URL's path to a PHP script, a static file or a refusal. Free of servlet types; any thread
 * may enter.
 */
package dev.oxphp.servlet.routing;
