package dev.oxphp.it.harness;

/** The two ways in which one script can answer every request. */
public enum Mode {
  WORKER,
  TRADITIONAL
}
