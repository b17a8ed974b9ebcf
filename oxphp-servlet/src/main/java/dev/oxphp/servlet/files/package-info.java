/**
 * Static files as responses: validators and ranges. Free of servlet types; any thread may enter.
 */
package dev.oxphp.servlet.files;
