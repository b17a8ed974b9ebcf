/**
 * Publishes what the engine and the servlet count: MicroProfile Metrics, MicroProfile Health and
 * the status page. Container threads enter it for those, and never for an application's request.
 */
package dev.oxphp.servlet.monitoring;
