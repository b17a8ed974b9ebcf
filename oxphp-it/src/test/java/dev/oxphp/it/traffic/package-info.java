/** Loads that check their own answers, for a test each and for the soak. Any thread may step. */
package dev.oxphp.it.traffic;
