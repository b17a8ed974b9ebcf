/** What the engine tells a request's trace, and what its log lines say of it. Any thread enters. */
package dev.oxphp.engine.trace;
