/** Starts and drains the PHP application with its servlet context, on the thread that deploys. */
package dev.oxphp.servlet.deployment;
