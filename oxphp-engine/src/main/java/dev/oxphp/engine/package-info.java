/**
 * Starts PHP and a pool of workers, and takes requests from any thread.
 *
 * <p>The types of this module are public for the servlet and the standalone server. They are not
 * part of the supported API.
 */
package dev.oxphp.engine;
