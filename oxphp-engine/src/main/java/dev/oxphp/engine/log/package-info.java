/** Log lines with fields, written from any thread to {@code java.util.logging}. */
package dev.oxphp.engine.log;
