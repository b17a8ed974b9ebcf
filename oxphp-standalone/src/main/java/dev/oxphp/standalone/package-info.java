/**
 * The runnable jar: Undertow and Weld around the servlet. The main thread starts it, and a shutdown
 * hook stops it.
 */
package dev.oxphp.standalone;
