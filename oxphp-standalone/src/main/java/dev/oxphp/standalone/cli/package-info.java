/** The jar's command line, and the commands that don't serve. All of it runs on the main thread. */
package dev.oxphp.standalone.cli;
