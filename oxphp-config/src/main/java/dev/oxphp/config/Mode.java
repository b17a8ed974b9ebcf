package dev.oxphp.config;

/** What runs for a request that is not for a static file. */
public enum Mode {
  /** The handler that the entry file gave to {@code oxphp_worker()}. */
  WORKER,
  /** The entry file, from the top. */
  FRONT_CONTROLLER,
  /** The {@code .php} file that the URL names, or an index. */
  DIRECT,
  /**
   * The {@code .php} file that the URL names; paths with no extension get the entry file's bytes.
   */
  SINGLE_PAGE
}
