package dev.oxphp.it;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Mode;

/** An application with one worker and one async thread, and helpers for snippets on both. */
final class AsyncFixtures {
  static final String LIBRARY =
      """
      <?php
      /** The result of a task. */
      function task(Closure $work, mixed ...$arguments): mixed {
          return oxphp_async_await(oxphp_async($work, ...$arguments));
      }
      function describe(Throwable $e): string {
          return basename(strtr($e::class, '\\\\', '/')) . ': ' . $e->getMessage();
      }
      function thrown(Closure $code): string {
          try { $code(); return 'nothing'; } catch (Throwable $e) { return describe($e); }
      }
      /** Waits, suspended, until the file is there. */
      function until(string $file): void {
          while (!file_exists($file)) { oxphp_usleep(2000); }
      }
      function forever(): void { oxphp_sleep(3600); }
      """;

  private AsyncFixtures() {}

  static Fixture pool(Mode mode) {
    return pool(mode, "");
  }

  /** With more code for ASYNC_BOOTSTRAP. */
  static Fixture pool(Mode mode, String bootstrap) {
    return Fixture.snippets(mode)
        .file("library.php", LIBRARY)
        .bootstrap("require __DIR__ . '/library.php';")
        .file("async.php", "<?php require __DIR__ . '/library.php';\n" + bootstrap)
        .set("ASYNC_BOOTSTRAP", "async.php")
        .set("ASYNC_WORKERS", "1");
  }
}
