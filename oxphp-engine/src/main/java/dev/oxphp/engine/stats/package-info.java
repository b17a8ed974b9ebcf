/**
 * What a pool counts, in plain numbers that know no metrics library. Any thread may record or read,
 * and recording never waits for a reader's work.
 */
package dev.oxphp.engine.stats;
