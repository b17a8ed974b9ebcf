/**
 * Lets filters read a form's fields, and leaves its bytes to PHP. Only the request's own container
 * thread enters.
 */
package dev.oxphp.servlet.forms;
