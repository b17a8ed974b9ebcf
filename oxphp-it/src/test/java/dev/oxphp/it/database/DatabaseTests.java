package dev.oxphp.it.database;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import java.util.List;

/** A part of {@link DataSourceIT}. The parts are interfaces so that they share its deployment. */
interface DatabaseTests {
  Path PHP = Workspace.CHECKOUT.resolve("oxphp-it/src/test/php/database");

  App app();

  /** Lets errors with these texts be logged. */
  void allow(String... texts);

  /** Runs the code with {@code $source} set, and returns the lines that it prints. */
  default List<String> on(String source, String code) {
    return lines("$source = '%s'; %s".formatted(source, code));
  }

  default List<String> lines(String code) {
    return app().run(code).lines().toList();
  }

  default void awaitInPostgres(String query, int count) {
    Await.until(
        count + " from " + query,
        () -> app().run("echo one(db('Many'), \"%s\");".formatted(query)).equals("" + count));
  }
}
