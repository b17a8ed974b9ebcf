/** One trace from the servlet through PHP to beans and statements, as an OTLP receiver gets it. */
package dev.oxphp.it.tracing;
